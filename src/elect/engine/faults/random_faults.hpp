#pragma once

#include <cstdint>

#include "elect/engine/faults/timeline.hpp"

namespace elect {

/// Adds `count` faults of all kinds. The gaps between them vary from far less than one election, which
/// takes about `election_time`, to several, so that some strike in the middle of a recovery.
void add_random_faults(Timeline& timeline, const Network& network, std::uint64_t count,
                       const std::vector<Fault::Kind>& kinds, double election_time, std::uint64_t seed);

}  // namespace elect
