#pragma once

#include <cstdint>

#include "elect/engine/instance.hpp"
#include "elect/support/error.hpp"

namespace elect {

/// A script cannot be carried out in one trial, because of who leads in it.
struct ImpossibleFault : InputError {
  explicit ImpossibleFault(const std::string& text) : InputError("{}", text) {}
};

/// What the faults that the scenario asks for come to in the instance's trial. Throws an InputError if one
/// cannot happen.
FaultPlan plan_faults(const Instance& instance, std::uint64_t message_bound);

}  // namespace elect
