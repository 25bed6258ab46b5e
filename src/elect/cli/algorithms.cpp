#include "elect/cli/arguments.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/report/json.hpp"
#include "elect/report/text.hpp"

namespace elect::cli {

Command algorithms_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"algorithms",
          "List the algorithms, with their assumptions and bounds",
          {arguments->json_option()},
          [=](const Program& program) {
            emit(arguments->json ? algorithms_json(program.catalog) : algorithms_text(program.catalog));
            return Exit::done;
          }};
}

}  // namespace elect::cli
