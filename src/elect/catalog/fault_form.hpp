// What a fault must look like, however it was given.
#pragma once

#include <string_view>
#include <vector>

#include "elect/engine/faults/fault.hpp"

namespace elect {

constexpr bool is_fault_time(double time) { return time >= 0 && time <= 1e12; }

/// Throws an InputError if its time is out of range, or its kind takes another number of nodes.
void require_well_formed(const Fault& fault);

/// Reads "all", "links", or a list of kinds.
std::vector<Fault::Kind> parse_fault_kinds(std::string_view text);

}  // namespace elect
