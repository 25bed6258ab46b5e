#pragma once

#include "elect/algorithms/general/traversals/tarry.hpp"

namespace elect {

/// As Tarry's, but a token that comes to a visited node through an unused port goes straight back.
struct DepthFirstTraversal : TarryTraversal {
  static Port next(auto& node, Visit& visit, std::uint32_t hops, Port in) {
    const bool unused = in != visit.parent && in >= visit.cursor && !node.port(in).bounced;
    if (!unused) return TarryTraversal::next(node, visit, hops, in);
    node.port(in).bounced = true;
    return in;
  }
};

}  // namespace elect
