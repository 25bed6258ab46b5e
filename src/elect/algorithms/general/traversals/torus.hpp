#pragma once

#include "elect/algorithms/general/traversals/visit.hpp"

namespace elect {

/// Row after row, in N hops.
struct TorusTraversal : Tour {
  static Port next(auto& node, Visit& visit, std::uint32_t hops, Port /*in*/) {
    const std::uint32_t side = node.settings().torus_side;
    if (hops == side * side) return decide;
    return leave(visit, torus_port(hops % side == 0 ? Direction::north : Direction::east));
  }
};

}  // namespace elect
