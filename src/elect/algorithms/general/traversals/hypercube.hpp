#pragma once

#include <bit>

#include "elect/algorithms/general/traversals/visit.hpp"

namespace elect {

/// Along the reflected Gray code, in N hops.
struct HypercubeTraversal : Tour {
  static Port next(auto& node, Visit& visit, std::uint32_t hops, Port /*in*/) {
    const Port dimensions = node.degree();
    if (hops == std::uint32_t{1} << dimensions) return decide;
    return leave(visit, hops == 0 ? dimensions - 1 : static_cast<Port>(std::countr_zero(hops)));
  }
};

}  // namespace elect
