#include "elect/live/cluster/cluster.hpp"

#include <set>

#include "elect/cli/arguments.hpp"
#include "elect/cli/daemon_options.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/support/error.hpp"

namespace elect::cli {
namespace {

/// Those of an election that mean the same on real links, and that `steady` has no use for.
constexpr std::array for_other_algorithms{"--traversal",    "--seed",       "--ids",
                                          "--initiators",   "--as-printed", "--rate",
                                          "--link-weights", "--params",     "--time-unit"};
constexpr std::array for_steady{"--min-members", "--rotate", "--grace",    "--voters",
                                "--lease",       "--check",  "--state-dir"};
constexpr live::Duration default_deadline{60'000};

struct LocalCluster : api::ElectionRequest {
  Networks networks;
  live::ClusterOptions cluster{.serve = serve_as_node};
  std::set<std::string> given;
  std::vector<std::string> arguments;
  bool exclusive = false;

  void options(auto&& option) {
    NetworkRequest::options(option);
    option({"--once", "", "Exit as soon as all nodes agree"}, cluster.once);
    option({"-a,--algorithm", "NAME",
            "One of those that `algorithms` lists (your own protocol, or else steady)"},
           election.algorithm);
    election_options(api::all_but({"--algorithm", "--delay", "--reorder", "--loss", "--until"}, option));
  }

  Options all_options() {
    Options all = join(
        {options_of(*this),
         {time_option("--time-unit", "One unit of the algorithm's time", cluster.time_unit),
          {"--deadline", "TIME", "When --once gives up (60s; for steady, never)",
           [this](const std::string& text) { cluster.deadline = live::parse_duration(text, "--deadline"); }}},
         daemon_options(cluster.shared)});
    for (Option& option : all) {
      option.set = [this, name = std::string(option.long_name()),
                    set = option.set](const std::string& words) {
        given.insert(name);
        set(words);
      };
    }
    return all;
  }

  void refuse(const auto& names, std::string_view reason) const {
    for (const char* name : names) {
      if (given.contains(name)) throw InputError("{} has no effect {}; leave it out", name, reason);
    }
  }

  Exit act(const Program& program) {
    const std::string& first = program.catalog.front().name;
    if (election.algorithm.empty())
      election.algorithm = first == built_in_algorithms().front().name ? "steady" : first;
    const bool steady = election.algorithm == "steady";
    if (!cluster.once) refuse(std::array{"--deadline"}, "without --once");
    steady ? refuse(for_other_algorithms, "on real nodes that run steady")
           : refuse(for_steady, fmt::format("on {}, only on steady",
                                            find_algorithm(program.catalog, election.algorithm).name));
    if (cluster.time_unit < live::Duration(1)) throw InputError("--time-unit must be at least 1ms");
    exclusive = complete(cluster.shared, arguments, [&](const char* name) { return given.contains(name); });
    networks.takes_only_one = "cluster";
    return networks.for_each(*this, [&] { return steady ? run_steady() : run_other(program); });
  }

  Exit run_steady() {
    if (!election.weights.empty()) cluster.weights = election.weights.on(*network, load.encoding);
    std::vector<std::string>& voters = cluster.shared.node.voters;
    const auto nodes = network->find(std::vector<std::string_view>(voters.begin(), voters.end()));
    if (const auto missing = std::ranges::find(nodes, no_node); missing != nodes.end())
      throw InputError("--voters: no node is named '{}'", voters[missing - nodes.begin()]);
    for (NodeIndex node = 0; exclusive && nodes.empty() && node < network->node_count(); ++node)
      voters.push_back(network->name(node));
    return run(*network);
  }

  Exit run_other(const Program& program) {
    election.weights_encoding = load.encoding;
    const Election prepared = prepare_election(program.catalog, network, election);
    cluster.election = std::make_shared<const Instance>(prepared.instance(0));
    if (cluster.once && !cluster.deadline) cluster.deadline = default_deadline;
    tell("note", fmt::format("{} runs {}, with seed {}", prepared.algorithm, prepared.plan.route,
                             prepared.scenario->seed));
    return run(prepared.network());
  }

  Exit run(const Network& wired) const {
    live::Cluster processes(wired, cluster);
    const StopOnSignal stopper([&processes] { processes.stop(); });
    switch (processes.run({emit, [](std::string_view note) { tell("note", note); }})) {
      case live::Cluster::End::stopped:
        return cluster.once ? Exit::ended_early : Exit::done;
      case live::Cluster::End::agreed:
        tell("done", "all nodes agree on their leader");
        return Exit::done;
      case live::Cluster::End::failed:
        tell("the election failed", processes.failure());
        return Exit::election_failed;
      case live::Cluster::End::too_late:
        tell("error", "the nodes did not agree by the --deadline; `check` shows whether they can get stuck");
        return Exit::ended_early;
      default:
        tell("error", "no node is left");
        return Exit::ended_early;
    }
  }
};

}  // namespace

Command cluster_command() {
  const auto local = std::make_shared<LocalCluster>();
  return {"cluster", "Run a real node process for each node of a network, on this machine",
          local->all_options(), [local](const Program& program) { return local->act(program); },
          &local->arguments};
}

}  // namespace elect::cli
