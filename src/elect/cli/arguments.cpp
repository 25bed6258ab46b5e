#include "elect/cli/arguments.hpp"

#include <fmt/format.h>

#include "elect/cli/mpi.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/report/json.hpp"
#include "elect/support/error.hpp"

namespace elect::cli {
namespace {

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,:/=+";
  if (text.find_first_not_of(plain) == std::string_view::npos) return std::string(text);
  std::string word = "'";
  for (const char character : text) word += character == '\'' ? "'\\''" : std::string(1, character);
  return word + "'";
}

EngineChoice parse_engine(std::string_view name) {
  if (name == "auto") return EngineChoice::automatic;
  if (name == "kernel") return EngineChoice::kernel;
  if (name == "events") return EngineChoice::events;
  throw InputError("--engine must be auto, kernel or events, not '{}'", name);
}

/// A failed election matters most, then work that is unfinished.
Exit more_serious(Exit one, Exit other) {
  return one == Exit::election_failed || other == Exit::election_failed ? Exit::election_failed
                                                                        : std::max(one, other);
}

std::string place_of(const GraphLine& graph) { return fmt::format("{}, line {}: ", graph.file, graph.line); }

Exit load_and_act(const FoundNetwork& found, const NetworkAction& act) {
  LoadedNetwork loaded = found.load();
  const std::string place = found.one_of_many ? place_of(*found.graph) : "";
  for (const std::string& note : loaded.notes) tell("note", place + note);
  try {
    return act(std::make_shared<const Network>(std::move(loaded.network)));
  } catch (const InputError& error) {
    throw InputError("{}{}", place, error.what());
  }
}

}  // namespace

Options join(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

Options Arguments::network_options() {
  return {
      text_option("network", "NET",
                  "A file, - for standard input, or a generator: path:N star:N tree:N\n"
                  "ring:N clique:N grid:WxH torus:NxN hypercube:D polyominoid:N random:N,M",
                  source),
      text_option("--format", "NAME", "The file's format, if its extension does not tell", load.format),
      text_option("--columns", "A,B", "The titles or positions of the link ends in CSV or an edge list",
                  load.columns),
      {"--encoding", "NAME", "Of the network and weights files, such as cp1252 or utf-16 (utf-8)",
       [this](const std::string& name) { load.encoding = election.weights_encoding = name; }},
      count_option(
          "--graph", "N", "Only the Nth graph of a graph6 or sparse6 file (all)",
          [this](auto number) { load.graph = number; }, 1),
      flag_option("--largest-component", "Keep only the largest connected part", load.largest_component),
      count_option("--network-seed", "N", "The seed of a random generator (1)",
                   [this](auto seed) { load.network_seed = seed; }),
  };
}

Options Arguments::election_options() {
  return {
      text_option("-a,--algorithm", "NAME",
                  "One of those that `algorithms` lists (the first: in elect, fair)", election.algorithm),
      text_option("--traversal", "NAME", "auto, ring, clique, torus, hypercube, dfs or tarry (auto)",
                  election.traversal),
      count_option("--seed", "N", "Repeats a result (fresh, and printed)",
                   [this](auto seed) { election.seed = seed; }),
      text_option("--ids", "ORDER", "random, ascending, descending or a list by position (random)",
                  election.ids),
      text_option("--initiators", "WHO", "all, random:K or a list of names (all)", election.initiators),
      text_option("--delay", "LAW", "exp:MEAN, const:T or uniform:A,B (exp:1; for fair-timed, 0)",
                  election.delay),
      flag_option("--reorder", "Let messages overtake each other on a link", election.reorder),
      flag_option("--as-printed", "Turn off our repairs to kkm and fair-timed", election.as_printed),
      text_option("--rate", "RULE", "A leaf's death rate: weight, constant or power:A (weight)",
                  election.rate),
      text_option("--weights", "FROM",
                  "Chances in proportion to a node attribute, degree, or a CSV file of\nname and weight",
                  election.weights),
  };
}

Options Arguments::batch_options() {
  return {
      count_option(
          "-n,--trials", "N", fmt::format("How many elections to run ({})", batch.trials),
          [this](auto trials) { batch.trials = trials; }, 1),
      count_option(
          "--threads", "N", "The result is the same for any number (all cores)",
          [this](auto threads) { batch.threads = threads; }, 1, 4096),
      {"--engine", "NAME", "auto, kernel, or events to force the simulator (auto)",
       [this](const std::string& name) { batch.engine = parse_engine(name); }},
      {"--mpi", "", "Split the trials among the processes of an mpirun",
       [this](const std::string&) {
         if (source == "-") throw InputError("only one rank can read standard input; give --mpi a file");
         batch.ranks = &join_ranks();
         const std::uint64_t common_seed = batch.ranks->gather(std::vector{fresh_seed()}).front();
         election.seed = election.seed.value_or(common_seed);
       }},
  };
}

Option Arguments::json_option() { return flag_option("--json", "Print JSON instead of text", json); }

Option Arguments::for_one_network(Option option) {
  option.set = [this, name = std::string(option.long_name()), set = option.set](const std::string& text) {
    one_network_option_ = name;
    set(text);
  };
  return option;
}

Exit Arguments::for_each_network(const NetworkAction& act) {
  Exit status = Exit::done;
  find_networks(source, load, [&](const FoundNetwork& found) {
    if (!one_network_option_.empty()) require_only_network(found, one_network_option_);
    if (found.graph != nullptr) current_graph_ = *found.graph;
    json |= found.one_of_many;
    status =
        more_serious(status, found.one_of_many ? act_on_one_of_many(found, act) : load_and_act(found, act));
    if (!found.one_of_many || !interrupted()) return true;
    status = more_serious(status, Exit::ended_early);
    return false;
  });
  return status;
}

Exit Arguments::act_on_one_of_many(const FoundNetwork& found, const NetworkAction& act) const {
  try {
    return load_and_act(found, act);
  } catch (const InputError& error) {
    emit_result(refusal_json(error.what()));
    tell("error", error.what());
    return Exit::bad_input;
  }
}

void Arguments::emit_result(const std::string& result) const {
  emit(json && current_graph_ ? with_graph(*current_graph_, result) : result);
}

Exit Arguments::for_each_election(const Program& program, const std::function<Exit(const Election&)>& act) {
  find_algorithm(program.catalog, election.algorithm);  // A wrong name is one error, not one for each graph.
  if (!election.seed) election.seed = fresh_seed();     // One seed repeats the results for all graphs.
  return for_each_network(
      [&](const auto& network) { return act(prepare_election(program.catalog, network, election)); });
}

Exit Arguments::report_failure(const Program& program, const Election& failed, std::uint64_t trial,
                               std::string_view reason) const {
  // A file name that starts with a dash would be read as an option.
  const std::string network = source.starts_with('-') && source != "-" ? "./" + source : source;
  std::string command =
      fmt::format("{} run {} -a {} --seed {} --trial {}", shell_word(program.name), shell_word(network),
                  shell_word(failed.algorithm), failed.scenario->seed, trial);
  const auto add_changed = [&](std::string_view name, const auto& value, const auto& usual) {
    if (value == usual) return;
    command += fmt::format(" {}", name);
    if constexpr (!std::is_same_v<decltype(value), const bool&>)
      command += ' ' + shell_word(fmt::to_string(value));
  };
  const Arguments usual;
  add_changed("--format", load.format, usual.load.format);
  add_changed("--columns", load.columns, usual.load.columns);
  add_changed("--encoding", load.encoding, usual.load.encoding);
  add_changed("--graph", current_graph_ ? current_graph_->number : load.graph, usual.load.graph);
  add_changed("--largest-component", load.largest_component, false);
  add_changed("--network-seed", load.network_seed, usual.load.network_seed);
  add_changed("--traversal", election.traversal, usual.election.traversal);
  add_changed("--ids", election.ids, usual.election.ids);
  add_changed("--initiators", election.initiators, usual.election.initiators);
  add_changed("--delay", election.delay, usual.election.delay);
  add_changed("--rate", election.rate, usual.election.rate);
  add_changed("--weights", election.weights, usual.election.weights);
  add_changed("--faults", election.faults, usual.election.faults);
  add_changed("--reorder", election.reorder, false);
  add_changed("--as-printed", election.as_printed, false);

  tell("the election failed", reason);
  tell("repeat it with", command);
  return Exit::election_failed;
}

}  // namespace elect::cli
