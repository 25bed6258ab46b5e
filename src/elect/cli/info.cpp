#include "elect/cli/arguments.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/io/network_file.hpp"
#include "elect/report/json.hpp"
#include "elect/report/text.hpp"

namespace elect::cli {
namespace {

struct Info : Arguments {
  std::string output_path;

  Options options() {
    return join(
        {network_options(),
         {for_one_network(text_option("-o,--output", "FILE",
                                      "Save the network: .graphml, .dot, .json or .edges", output_path)),
          json_option()}});
  }

  Exit run(const Program& program) {
    std::optional<NetworkFile> output;
    if (!output_path.empty()) output.emplace(output_path);
    return for_each_network([&](const auto& network) {
      if (output) {
        for (const std::string& note : output->write(*network)) tell("note", note);
      }
      const Shape shape = recognise(*network);
      const auto algorithms = applicable_algorithms(program.catalog, network, shape);
      emit_result(json ? info_json(*network, shape, algorithms)
                       : info_text(source, *network, shape, algorithms));
      return Exit::done;
    });
  }
};

}  // namespace

Command info_command() {
  const auto info = std::make_shared<Info>();
  return {"info", "Show what was read, and which algorithms apply", info->options(),
          [info](const Program& program) { return info->run(program); }};
}

}  // namespace elect::cli
