#pragma once

#include <cstdint>

#include "elect/catalog/options.hpp"
#include "elect/engine/election.hpp"

namespace elect {

/// The election with the faults that its options ask for in that trial, if any.
Election with_faults(Election election, const ElectionOptions& options, std::uint64_t trial);

}  // namespace elect
