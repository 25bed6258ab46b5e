#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "elect/catalog/options.hpp"
#include "elect/engine/election.hpp"

namespace elect {

/// The election with the faults that its options ask for in that trial, if any.
Election with_faults(Election election, const ElectionOptions& options, std::uint64_t trial);

/// Reads "all", "links", or a list of kinds.
std::vector<Fault::Kind> parse_fault_kinds(std::string_view text);

}  // namespace elect
