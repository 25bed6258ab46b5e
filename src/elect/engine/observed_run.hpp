#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "elect/engine/instance.hpp"
#include "elect/engine/outcome.hpp"

namespace elect {

/// One step of a schedule. Messages are numbered from 0 in the order in which they are sent.
struct ScheduledStep {
  Stimulus stimulus;
  NodeIndex node;
  std::uint64_t message = 0;

  bool operator==(const ScheduledStep&) const = default;
};

using Schedule = std::vector<ScheduledStep>;

/// A handler's call, as an observer sees it just afterwards.
struct Observation {
  double time;
  ScheduledStep what;
  Port in;
  const Memory& message;  ///< Empty unless a message came.
  const Instance::Step& step;
  const Memory& state;
};

using Observer = std::function<void(const Observation&)>;

/// Runs the instance in the simulator, to the same outcome as without an observer.
Outcome observe_run(const Instance& instance, std::uint64_t message_bound, const Observer& observer);

/// Runs it with the delays and start times that make step i of the schedule happen at time i, and
/// stops there. Throws an InputError if the schedule asks for a step that cannot happen.
Outcome observe_schedule(const Instance& instance, std::span<const ScheduledStep> schedule,
                         const Observer& observer);

}  // namespace elect
