#include "elect/cli/arguments.hpp"
#include "elect/cli/daemon_options.hpp"
#include "elect/cli/signals.hpp"
#include "elect/report/table.hpp"
#include "elect/support/error.hpp"
#include "elect/support/printable.hpp"
#include "elect/support/text.hpp"

namespace elect::cli {
namespace {

Options node_options(live::NodeOptions& node) {
  return {
      {"--name", "NAME", "This node's name, unlike any other's",
       [&node](const std::string& name) { node.name = name; }, true},
      {"--listen", "HOST:PORT", "Where neighbours reach it; 0.0.0.0 or [::] for all interfaces",
       [&node](const std::string& text) { node.listen = live::Address::parse(text); }, true},
      {"--key", "PATH", "The file that `key` made, the same on all nodes",
       [&node](const std::string& path) { node.key = live::Key::read(path); }, true},
      {.names = "--neighbour,--neighbor,--peer",
       .value_name = "NAME=HOST:PORT",
       .help = "A node to link to; repeat it for each",
       .set = [&node](const std::string& text) { node.neighbours.push_back(live::Neighbour::parse(text)); },
       .repeatable = true},
      {"--weight", "W", "Its chance is in proportion to this: 0, or 0.1 to 1e9 (1)",
       [&node](const std::string& text) {
         const auto weight = parse_number(text);
         if (!weight) throw InputError("--weight must be a number, not '{}'", text);
         node.weight = *weight;
       }},
  };
}

}  // namespace

void serve_as_node(const live::DaemonOptions& options) {
  live::Daemon daemon(options, printable);
  const StopOnSignal stopper([&daemon] { daemon.stop(); });
  handle_signals();  // A cluster's member begins without handlers.
  daemon.run();
}

Command node_command() {
  const auto options = std::make_shared<live::DaemonOptions>();
  return {"node", "Keep a leader among real machines: run one of these on each",
          join({node_options(options->node), daemon_options(*options)}), [options](const Program&) {
            live::fill_standard_descriptors();
            serve_as_node(*options);
            return Exit::done;
          }};
}

}  // namespace elect::cli
