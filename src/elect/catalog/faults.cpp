#include "elect/catalog/faults.hpp"

#include <algorithm>

#include "elect/engine/faults/random_faults.hpp"
#include "elect/engine/random.hpp"
#include "elect/support/error.hpp"

namespace elect {
namespace {

/// Each takes a run of its own, up to its time.
constexpr unsigned max_faults_of_the_leader = 100;

/// Of several, the one with the most members.
NodeIndex leader_at(double time, const Election& election, std::uint64_t trial) {
  const auto engine = election.plan.make_engine(election.scenario);
  RunHistory history(*election.scenario, engine->run(trial).log);
  history.advance_to(time);
  ConnectedPart largest;
  for (ConnectedPart& part : history.parts()) {
    if (part.leader != no_node && part.members.size() > largest.members.size()) largest = std::move(part);
  }
  return largest.leader;
}

void add_script(Timeline& timeline, Election& election, const ElectionOptions& options, std::uint64_t trial) {
  const Network& network = election.network();
  std::vector<Fault> faults = options.faults.on(network, options.weights_encoding);
  const auto names_leader = [](const Fault& fault) {
    return std::ranges::count(fault.nodes, Fault::leader) != 0;
  };
  if (std::ranges::count_if(faults, names_leader) > max_faults_of_the_leader)
    throw InputError("--faults: at most {} faults can name the leader", max_faults_of_the_leader);
  for (Fault& fault : faults) {
    const auto refuse = [&](std::string_view cause) {
      throw InputError("--faults: {} {}: {}", fault.time, describe(fault, network), cause);
    };
    if (const double delay = election.scenario->delay.mean(); delay > 0 && fault.time > 1e12 * delay)
      refuse("that is over 1e12 message delays away, where they would round to nothing");
    if (names_leader(fault)) {
      election.scenario = election.scenario->under(timeline.plan());
      const NodeIndex leader = leader_at(fault.time, election, trial);
      if (leader == no_node)
        refuse(
            fmt::format("nobody leads at that time with seed {}; give a later one", election.scenario->seed));
      std::ranges::replace(fault.nodes, Fault::leader, leader);
    }
    if (const auto objection = timeline.objection(fault)) refuse(*objection);
    timeline.add(fault);
  }
}

}  // namespace

Election with_faults(Election election, const ElectionOptions& options, std::uint64_t trial) {
  if (options.faults.empty()) return election;
  const Network& network = election.network();
  const DelayModel delay = election.scenario->delay;
  SplitMix seeds(Randomness(election.scenario->seed).seed_of(Randomness::Stream::faults, trial));
  DelayStream lags(delay);
  lags.restart(seeds.next());
  Timeline timeline(network, [&] { return lags.next(); });

  if (const auto count = options.faults.random_count()) {
    // The winning token crosses each link twice, and the rest takes about as long again.
    const double election_time = (delay.mean() > 0 ? delay.mean() : 1) * (4.0 * network.edge_count() + 1);
    add_random_faults(timeline, network, *count, election_time, seeds.next());
  } else {
    add_script(timeline, election, options, trial);
  }
  election.scenario = election.scenario->under(timeline.plan());
  return election;
}

}  // namespace elect
