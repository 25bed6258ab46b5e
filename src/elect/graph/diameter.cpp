#include "elect/graph/diameter.hpp"

#include <algorithm>
#include <vector>

namespace elect {
namespace {

/// Returns the largest of them.
NodeIndex find_distances(const Network& network, NodeIndex source, std::vector<NodeIndex>& distances) {
  distances.assign(network.node_count(), no_node);
  distances[source] = 0;
  std::vector<NodeIndex> reached{source};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const Link& link : network.links(reached[next])) {
      if (distances[link.neighbour] != no_node) continue;
      distances[link.neighbour] = distances[reached[next]] + 1;
      reached.push_back(link.neighbour);
    }
  }
  return distances[reached.back()];
}

}  // namespace

// Takes and Kosters (2011): each search bounds every node's eccentricity, and few nodes need one of their
// own.
NodeIndex find_diameter(const Network& network, const Shape& shape) {
  std::vector<NodeIndex> distances;
  const bool all_nodes_alike = shape.ring || shape.clique || network.wiring() == Wiring::torus ||
                               network.wiring() == Wiring::hypercube;
  if (all_nodes_alike) return find_distances(network, 0, distances);

  struct Bounds {
    NodeIndex node, least = 0, most = no_node;
  };
  std::vector<Bounds> open;
  for (NodeIndex node = 0; node < network.node_count(); ++node) open.push_back({node});
  NodeIndex diameter = 0;
  for (bool outermost = true; !open.empty(); outermost = !outermost) {
    const NodeIndex source =
        (outermost ? std::ranges::max(open, {}, &Bounds::most) : std::ranges::min(open, {}, &Bounds::least))
            .node;
    const NodeIndex eccentricity = find_distances(network, source, distances);
    diameter = std::max(diameter, eccentricity);
    for (auto& [node, least, most] : open) {
      least = std::max({least, distances[node], eccentricity - distances[node]});
      most = std::min(most, eccentricity + distances[node]);
    }
    std::erase_if(open, [&](const Bounds& bounds) { return bounds.most <= diameter; });
  }
  return diameter;
}

}  // namespace elect
