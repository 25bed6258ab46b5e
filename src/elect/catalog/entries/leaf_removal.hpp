#pragma once

#include "elect/algorithms/fair/rightmost_tree.hpp"
#include "elect/catalog/plan_for.hpp"
#include "elect/compose/on_spanning_tree.hpp"

namespace elect {

/// Leaf removal on a tree or polyominoid. `tree_bound(diameter)` bounds its messages on a tree.
template <class Protocol>
Plan plan_leaf_removal(const Request& request, bool ignores_schedule, auto tree_bound) {
  RemovalTree tree(request.network);
  const std::uint64_t bound = tree_bound(tree.diameter());
  const std::uint64_t port_lists = 2 * std::uint64_t{request.network.edge_count()};
  Plan plan = request.shape.tree
                  ? plan_for<Protocol>("on the tree itself", bound, request.settings)
                  : plan_for<OnSpanningTree<RightmostTree, Protocol>>("on the right-most spanning tree",
                                                                      port_lists + bound, request.settings);
  plan.leaf_removal = LeafRemoval{request.settings.rate_exponent, std::move(tree), ignores_schedule};
  return plan;
}

}  // namespace elect
