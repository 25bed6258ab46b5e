#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "elect/engine/exact/duration_law.hpp"
#include "elect/engine/exact/removal_tree.hpp"
#include "elect/engine/instance.hpp"
#include "elect/engine/outcome.hpp"
#include "elect/engine/scenario.hpp"
#include "elect/graph/shape.hpp"

namespace elect {

/// The leaf-removal process behind a fair election.
struct LeafRemoval {
  double rate_exponent = 1;
  std::optional<RemovalTree> tree;  ///< Unless it depends on the schedule.
  bool ignores_schedule = false;    ///< The result follows from the draws alone.
};

/// How an algorithm goes about one network.
struct Plan {
  Assumptions assumes;
  std::string route;  ///< For people: "on the right-most spanning tree".
  std::uint64_t message_bound = 0;
  std::span<const char* const> count_names;  ///< The name of a phase, then of each count kept for it.
  std::optional<LeafRemoval> leaf_removal;
  std::string misfit;  ///< A broken assumption that `assumes` cannot express, with the way out.
  std::function<std::unique_ptr<Engine>(std::shared_ptr<const Scenario>)> make_engine;
  std::function<std::shared_ptr<const AnyProtocol>()> make_protocol;
};

/// An algorithm, a network and a scenario that fit together.
struct Election {
  std::string algorithm;
  Shape shape;
  std::shared_ptr<const Scenario> scenario;
  Plan plan;
  double total_weight;

  const Network& network() const { return *scenario->network; }

  Instance instance(std::uint64_t trial) const { return {plan.make_protocol(), scenario, trial}; }

  /// What a fair election on this network would show.
  double fair_share(NodeIndex node) const { return scenario->weight(node) / total_weight; }
  DurationLaw duration_law() const {
    return scenario->weights.empty() ? DurationLaw(network().node_count()) : DurationLaw(scenario->weights);
  }
};

struct RunResult {
  Outcome outcome;
  std::optional<std::string> failure;
};

/// Simulates and verifies one trial.
inline RunResult run_election(const Election& election, std::uint64_t trial) {
  const Outcome outcome = election.plan.make_engine(election.scenario)->run(trial);
  return {outcome, find_failure(outcome, *election.scenario, election.plan.message_bound)};
}

}  // namespace elect
