#pragma once

#include "elect/algorithms/general/traversals/visit.hpp"

namespace elect {

/// Once round, in N hops. It needs no orientation.
struct RingTraversal : Tour {
  static Port next(auto& /*node*/, Visit& visit, std::uint32_t hops, Port in) {
    if (visit.at_root()) return hops == 0 ? leave(visit, forward_port) : decide;
    return leave(visit, 1 - in);
  }
};

}  // namespace elect
