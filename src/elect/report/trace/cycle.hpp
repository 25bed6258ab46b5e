#pragma once

#include <cstddef>
#include <span>

#include "elect/engine/observed_run.hpp"

namespace elect {

/// Whether the schedule ends as it stood before step `start`, so that the steps from there can repeat.
bool closes_cycle(const Instance& instance, std::span<const ScheduledStep> schedule, std::size_t start);

}  // namespace elect
