#include <algorithm>
#include <map>

#include "elect/cli/arguments.hpp"
#include "elect/cli/config_file.hpp"
#include "elect/cli/daemon_options.hpp"
#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect::cli {
namespace {

/// A running node takes changes to these.
constexpr std::array<std::string_view, 5> changeable{"--peer", "--key", "--voters", "--weight", "--priority"};

Options node_options(live::DaemonOptions& daemon) {
  live::NodeOptions& node = daemon.node;
  const auto add_key = [&node](const std::string& path) {
    if (node.second_key) throw InputError("a node can hold two keys, not more");
    (node.key.bytes == live::Key{}.bytes ? node.key : node.second_key.emplace()) = live::Key::read(path);
  };
  return join(
      {{{"--name", "NAME", "This node's name, unlike any other's",
         [&node](const std::string& name) { node.name = name; }},
        {"--listen", "HOST:PORT", "Where neighbours reach it; 0.0.0.0 or [::] for all interfaces",
         [&node](const std::string& text) { node.listen = live::Address::parse(text); }},
        {.names = "--key",
         .value_name = "PATH",
         .help = "The file that `key` made, the same on all nodes; two while it is rolled",
         .set = add_key,
         .repeatable = true},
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
        count_option(
            "--priority", "N", "A node of higher priority is preferred as the leader: 0 to 9 (0)",
            [&node](auto priority) { node.priority = priority; }, 0, live::max_priority),
        text_option("--socket", "PATH", "Answer status, drain, resume, rotate and reload there",
                    daemon.socket),
        {"--http", "HOST:PORT", "Serve /leader, /health and /metrics there (nowhere)",
         [&daemon](const std::string& text) { daemon.http = live::Address::parse(text); }}},
       daemon_options(daemon),
       {flag_option("--reset-voters", "Take these voters, whichever it had before", node.reset_voters)}});
}

/// The words of the command line are kept, because they count again each time that the file is read.
struct NodeCommand {
  std::string config_path;
  GivenOptions on_command_line;
  std::vector<std::string> arguments;

  Options options() {
    live::DaemonOptions defaults;
    Options all = node_options(defaults);
    for (Option& option : all) {
      option.set = [this, name = std::string(option.long_name())](const std::string& words) {
        on_command_line[name].push_back(words);
      };
    }
    all.insert(all.begin(),
               text_option("--config", "PATH",
                           "A TOML file of these options; reload or SIGHUP reads it again", config_path));
    return all;
  }

  GivenOptions read_all() const {
    live::DaemonOptions defaults;
    Options known = node_options(defaults);
    known.push_back({.names = "--arguments", .value_name = "WORDS", .repeatable = true});
    GivenOptions given = on_command_line;
    if (!arguments.empty()) given["--arguments"] = arguments;
    if (!config_path.empty()) given.merge(read_config_file(config_path, known));
    return given;
  }

  static live::DaemonOptions understand(GivenOptions given) {
    for (const char* name : {"--name", "--listen", "--key"}) {
      if (!given.contains(name))
        throw InputError("{} is required; --help lists the commands and options", name);
    }
    live::DaemonOptions daemon;
    for (const Option& option : node_options(daemon)) {
      const auto words = given.find(std::string(option.long_name()));
      if (words != given.end()) std::ranges::for_each(words->second, option.set);
    }
    const bool exclusive =
        complete(daemon, given["--arguments"], [&](const char* name) { return given.contains(name); });
    if (exclusive && daemon.node.voters.empty()) daemon.node.voters = daemon.node.default_voters();
    return daemon;
  }

  live::NodeOptions read_again(const GivenOptions& at_start) const {
    const GivenOptions given = read_all();
    GivenOptions changed;
    std::ranges::set_symmetric_difference(given, at_start, std::inserter(changed, changed.end()));
    for (const auto& [name, words] : changed) {
      if (std::ranges::count(changeable, name) == 0)
        throw InputError("{}: a change to {} takes a restart", config_path, name.substr(2));
    }
    return understand(given).node;
  }

  Exit act() const {
    const GivenOptions given = read_all();
    live::DaemonOptions daemon = understand(given);
    if (!config_path.empty()) daemon.read_again = [&] { return read_again(given); };
    serve_as_node(daemon);
    return Exit::done;
  }
};

}  // namespace

Command node_command() {
  const auto node = std::make_shared<NodeCommand>();
  return {"node", "Keep a leader among real machines: run one of these on each", node->options(),
          [node](const Program&) { return node->act(); }, &node->arguments};
}

}  // namespace elect::cli
