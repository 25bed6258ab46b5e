#pragma once

#include <optional>
#include <string>
#include <vector>

#include "elect/inspect/observed_run.hpp"

namespace elect {

/// A schedule as the simulator ran it, in the algorithm's own words.
struct Story {
  std::vector<std::string> steps;  ///< "node 0 gets chase from 1: case III, waits"
  std::vector<std::string> sends;  ///< By step: "annex(owner 1, hops 2) to 0", or empty.
  std::optional<std::size_t> cycle_start;
  Outcome outcome;
  std::optional<std::string> failure;
};

/// Why a run that was cut off after one turn of its cycle fails.
std::string endless_failure(std::size_t cycle_start, std::size_t steps);

Story tell_schedule(const Instance& instance, std::span<const ScheduledStep> schedule,
                    std::optional<std::size_t> cycle_start, std::uint64_t message_bound);

/// The identities, the numbered steps and how they end.
std::string story_text(const Instance& instance, const Story& story);

}  // namespace elect
