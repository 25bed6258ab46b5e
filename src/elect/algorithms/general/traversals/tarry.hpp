#pragma once

#include "elect/algorithms/general/traversals/visit.hpp"

namespace elect {

/// Every port once and the parent's last, in 2E hops on any connected network.
struct TarryTraversal {
  static Port next(auto& node, Visit& visit, std::uint32_t /*hops*/, Port /*in*/) {
    while (visit.cursor < node.degree()) {
      const Port port = visit.cursor++;
      if (port != visit.parent && !node.port(port).bounced) return port;
    }
    return visit.at_root() ? decide : visit.parent;
  }

  static bool is_child(auto& node, const Visit& /*visit*/, Port port, bool /*closes_tour*/) {
    return node.port(port).child;
  }
};

}  // namespace elect
