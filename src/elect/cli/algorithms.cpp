#include "elect/cli/arguments.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/report/json.hpp"
#include "elect/report/text.hpp"

namespace elect::cli {

Command algorithms_command() {
  const auto json = std::make_shared<bool>();
  return {"algorithms",
          "List the algorithms, with their assumptions and bounds",
          {option_for(json_option, *json)},
          [=](const Program& program) {
            emit(*json ? algorithms_json(program.catalog) : algorithms_text(program.catalog));
            return Exit::done;
          }};
}

}  // namespace elect::cli
