#include <bit>

#include "elect/algorithms/lasting/reelection.hpp"
#include "elect/catalog/plan_for.hpp"

namespace elect {

Plan plan_fair_under_faults(const Request& request) {
  const std::uint64_t nodes = request.network.node_count();
  const std::uint64_t link_ends = 2 * std::uint64_t{request.network.edge_count()};
  // One epoch: its notices, KKM with the depth-first traversal, tree notices and offers.
  const std::uint64_t bound = link_ends + std::bit_width(nodes) * (link_ends + nodes) + 3 * nodes;
  return plan_for<Reelection<>>("in epochs, on a spanning tree from kkm", bound);
}

}  // namespace elect
