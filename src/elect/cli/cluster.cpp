#include "elect/live/cluster/cluster.hpp"

#include "elect/cli/arguments.hpp"
#include "elect/cli/daemon_options.hpp"
#include "elect/cli/terminal.hpp"

namespace elect::cli {
namespace {

struct LocalCluster : api::ElectionRequest {
  Networks networks;
  live::ClusterOptions cluster;

  void options(auto&& option) {
    NetworkRequest::options(option);
    option({"--once", "", "Exit as soon as all nodes agree"}, cluster.once);
    election_options(api::only({"--weights"}, option));
  }

  Exit run() {
    if (!election.weights.empty()) cluster.weights = election.weights.on(*network, load.encoding);
    live::Cluster processes(*network, cluster);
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
  return {"cluster", "Run a real node process for each node of a network, on this machine",
          join({options_of(*local), daemon_options(local->cluster.shared)}), [local](const Program&) {
            live::fill_standard_descriptors();
            local->networks.takes_only_one = "cluster";
            return local->networks.for_each(*local, [&] { return local->run(); });
          }};
}

}  // namespace elect::cli
