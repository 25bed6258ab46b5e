#include "elect/live/cluster/cluster.hpp"

#include "elect/cli/arguments.hpp"
#include "elect/cli/daemon_options.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/io/weights.hpp"

namespace elect::cli {
namespace {

struct LocalCluster : Arguments {
  live::ClusterOptions cluster;

  Options options() {
    Options elections = election_options();
    Options all = join({network_options(),
                        {flag_option("--once", "Exit as soon as all nodes agree", cluster.once),
                         option_named(elections, "--weights")},
                        daemon_options(cluster.shared)});
    Option& network = option_named(all, "network");
    network.set = for_one_network({"cluster", "", "", network.set}).set;
    return all;
  }

  Exit run(const Network& network) {
    if (!election.weights.empty())
      cluster.weights = load_weights(election.weights, network, election.weights_encoding);
    live::Cluster processes(network, cluster);
    const StopOnSignal stopper([&processes] { processes.stop(); });
    switch (processes.run({emit, [](std::string_view note) { tell("note", note); }})) {
      case live::Cluster::End::stopped:
        return cluster.once ? Exit::ended_early : Exit::done;
      case live::Cluster::End::agreed:
        tell("done", "all nodes agree on their leader");
        return Exit::done;
      case live::Cluster::End::agreed_without_leader:
        tell("the election failed", "in some part of the network, nobody may lead");
        return Exit::election_failed;
      default:
        tell("error", "no node is left");
        return Exit::ended_early;
    }
  }
};

}  // namespace

Command cluster_command() {
  const auto local = std::make_shared<LocalCluster>();
  return {"cluster", "Run a real node process for each node of a network, on this machine", local->options(),
          [local](const Program&) {
            live::fill_standard_descriptors();
            return local->for_each_network([&](const auto& network) { return local->run(*network); });
          }};
}

}  // namespace elect::cli
