#include "elect/engine/faults/planning.hpp"

#include <algorithm>
#include <cmath>

#include "elect/engine/faults/random_faults.hpp"
#include "elect/engine/random.hpp"
#include "elect/engine/simulate/simulate.hpp"
#include "elect/support/error.hpp"

namespace elect {
namespace {

/// Each takes a run of its own, up to its time.
constexpr unsigned max_faults_of_the_leader = 100;

/// Of several, the one with the most members.
NodeIndex leader_before(double time, Instance instance, std::uint64_t message_bound, FaultPlan plan) {
  // A notice that is still to come keeps the run from stopping as soon as all is well.
  auto& notices = plan.scripts[0].notices;
  notices.push_back({std::max(time, notices.empty() ? 0 : notices.back().time)});
  Scenario scenario = *instance.scenario().under(std::move(plan));
  scenario.until = std::nextafter(time, 0.0);
  instance.set_scenario(std::move(scenario));
  ConnectedPart largest;
  for (ConnectedPart& part : simulate(instance, message_bound).parts) {
    if (part.leader != no_node && part.members.size() > largest.members.size()) largest = std::move(part);
  }
  return largest.leader;
}

void add_script(Timeline& timeline, const Instance& instance, std::uint64_t message_bound) {
  const Scenario& scenario = instance.scenario();
  const auto names_leader = [](const Fault& fault) {
    return std::ranges::count(fault.nodes, Fault::leader) != 0;
  };
  if (std::ranges::count_if(scenario.fault_choice->script, names_leader) > max_faults_of_the_leader)
    throw InputError("--faults: at most {} faults can name the leader", max_faults_of_the_leader);
  const bool depends_on_leader = std::ranges::any_of(scenario.fault_choice->script, names_leader);
  for (Fault fault : scenario.fault_choice->script) {
    const auto refusal = [&](std::string_view cause) {
      return fmt::format("--faults: {} {}: {}", fault.time, describe(fault, instance.network()), cause);
    };
    if (const double delay = scenario.delay.mean(); delay > 0 && fault.time > 1e12 * delay)
      throw InputError("{}",
                       refusal("that is over 1e12 message delays away, where they would round to nothing"));
    if (names_leader(fault)) {
      const NodeIndex leader = leader_before(fault.time, instance, message_bound, timeline.plan());
      if (leader == no_node)
        throw ImpossibleFault(
            refusal(fmt::format("nobody leads at that time with seed {}; give a later one", scenario.seed)));
      std::ranges::replace(fault.nodes, Fault::leader, leader);
    }
    // Whoever wrote the script could not know that this node would be the leader that crashed.
    if (depends_on_leader && fault.kind == Fault::Kind::reboot && timeline.objection(fault))
      fault.kind = Fault::Kind::boot;
    if (const auto objection = timeline.objection(fault)) {
      if (depends_on_leader) throw ImpossibleFault(refusal(*objection));
      throw InputError("{}", refusal(*objection));
    }
    timeline.add(fault);
  }
}

}  // namespace

FaultPlan plan_faults(const Instance& instance, std::uint64_t message_bound) {
  const Scenario& scenario = instance.scenario();
  const Network& network = instance.network();
  SplitMix seeds(Randomness(scenario.seed).seed_of(Randomness::Stream::faults, instance.trial()));
  DelayStream lags(scenario.delay);
  lags.restart(seeds.next());
  Timeline timeline(network, instance.links(), [&] { return lags.next(); });
  add_script(timeline, instance, message_bound);
  // A token crosses each link twice, and the rest of an election takes about as long again.
  const double election_time =
      (scenario.delay.mean() > 0 ? scenario.delay.mean() : 1) * (4.0 * network.edge_count() + 1);
  add_random_faults(timeline, network, scenario.fault_choice->random, instance.possible_faults(),
                    election_time, seeds.next());
  return timeline.plan();
}

}  // namespace elect
