#pragma once

#include <cstdint>
#include <functional>

#include "elect/engine/observation.hpp"
#include "elect/engine/outcome.hpp"

namespace elect {

/// Runs any instance in simulated time, under its faults and loss, and judges it. The observer changes
/// nothing. See Engine::keep_going.
Outcome simulate(const Instance& instance, std::uint64_t message_bound, const Observer& observer = {},
                 const std::function<bool()>& keep_going = {});

}  // namespace elect
