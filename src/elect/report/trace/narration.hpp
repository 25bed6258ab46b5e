#pragma once

#include <optional>
#include <string>
#include <vector>

#include "elect/engine/observed_run.hpp"

namespace elect {

/// A schedule as the simulator ran it, in the algorithm's own words.
struct Story {
  std::vector<std::string> steps;  ///< "node 0 gets chase from 1: case III, waits"
  std::vector<std::string> sends;  ///< By step: "annex(owner 1, hops 2) to 0", or empty.
  Outcome outcome;
  std::optional<std::string> failure;
};

/// As `find_failure`, but the run may have been cut off after one turn of a cycle.
std::optional<std::string> failure_of(const Instance& instance, const Outcome& outcome,
                                      std::uint64_t message_bound, std::optional<std::size_t> cycle_start,
                                      std::size_t steps);

Story tell_schedule(const Instance& instance, std::span<const ScheduledStep> schedule,
                    std::optional<std::size_t> cycle_start, std::uint64_t message_bound);

/// The identities, the numbered steps and how they end.
std::string story_text(const Instance& instance, const Story& story);

}  // namespace elect
