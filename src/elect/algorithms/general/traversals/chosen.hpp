#pragma once

#include "elect/algorithms/general/traversals/clique.hpp"
#include "elect/algorithms/general/traversals/depth_first.hpp"
#include "elect/algorithms/general/traversals/hypercube.hpp"
#include "elect/algorithms/general/traversals/ring.hpp"
#include "elect/algorithms/general/traversals/tarry.hpp"
#include "elect/algorithms/general/traversals/torus.hpp"
#include "elect/algorithms/settings.hpp"

namespace elect {

/// The traversal that the settings name, so that an election is compiled once for all six.
struct ChosenTraversal {
  static Port next(auto& node, Visit& visit, std::uint32_t hops, Port in) {
    return with_chosen(node, [&](auto traversal) { return traversal.next(node, visit, hops, in); });
  }

  static bool is_child(auto& node, const Visit& visit, Port port, bool closes_tour) {
    return with_chosen(node,
                       [&](auto traversal) { return traversal.is_child(node, visit, port, closes_tour); });
  }

 private:
  static auto with_chosen(auto& node, auto action) {
    switch (node.settings().traversal) {
      case TraversalKind::ring:
        return action(RingTraversal{});
      case TraversalKind::clique:
        return action(CliqueTraversal{});
      case TraversalKind::torus:
        return action(TorusTraversal{});
      case TraversalKind::hypercube:
        return action(HypercubeTraversal{});
      case TraversalKind::tarry:
        return action(TarryTraversal{});
      case TraversalKind::depth_first:
        break;
    }
    return action(DepthFirstTraversal{});
  }
};

}  // namespace elect
