#include "elect/cli/arguments.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/report/json.hpp"
#include "elect/report/text.hpp"

namespace elect::cli {

Command info_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"info", "Show what was read, and which algorithms apply",
          join({arguments->network_options(), {arguments->json_option()}}), [=](const Program& program) {
            return arguments->for_each_network([&](const auto& network) {
              const Shape shape = recognise(*network);
              const auto algorithms = applicable_algorithms(program.catalog, network, shape);
              emit(arguments->json ? info_json(*network, shape, algorithms)
                                   : info_text(arguments->source, *network, shape, algorithms));
              return Exit::done;
            });
          }};
}

}  // namespace elect::cli
