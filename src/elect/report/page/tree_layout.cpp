#include <algorithm>
#include <cmath>
#include <numbers>

#include "elect/engine/exact/removal_tree.hpp"
#include "elect/report/page/layouts.hpp"

namespace elect {
namespace {

constexpr double most_leaves_in_layers = 32;

/// From one end to the other, folded into rows once it is long.
std::vector<Point> path_layout(const Network& path) {
  const NodeIndex nodes = path.node_count();
  const NodeIndex width = nodes <= 16 ? nodes : static_cast<NodeIndex>(std::ceil(std::sqrt(2.0 * nodes)));
  Link at{0, no_port};
  while (path.degree(at.neighbour) > 1) ++at.neighbour;
  std::vector<Point> points(nodes);
  for (NodeIndex place = 0; place < nodes; ++place) {
    const NodeIndex row = place / width, column = place % width;
    points[at.neighbour] = {static_cast<double>(row % 2 == 0 ? column : width - 1 - column),
                            static_cast<double>(row)};
    if (place + 1 < nodes) at = path.links(at.neighbour)[at.back == 0 ? 1 : 0];
  }
  return points;
}

}  // namespace

std::vector<Point> tree_layout(const Network& tree) {
  const auto entries = RemovalTree(tree).rooted().entries;
  std::vector<double> leaves(entries.size());
  for (std::size_t i = entries.size(); i-- > 0;) {
    leaves[i] = std::max(leaves[i], 1.0);
    if (i != 0) leaves[entries[i].parent] += leaves[i];
  }
  if (leaves[0] <= 2 && (leaves[0] == 1 || tree.degree(entries[0].node) == 2)) return path_layout(tree);

  // Each subtree gets a strip as wide as its leaves, and its root stands over the middle.
  std::vector<double> free_from(entries.size());
  std::vector<Point> in_layers(entries.size(), {leaves[0] / 2, 0});
  for (std::size_t i = 1; i < entries.size(); ++i) {
    const Position parent = entries[i].parent;
    free_from[i] = free_from[parent];
    free_from[parent] += leaves[i];
    in_layers[i] = {free_from[i] + leaves[i] / 2, in_layers[parent].y + 1};
  }

  const double layer_height = std::clamp(0.55 * leaves[0] / in_layers.back().y, 1.0, 4.0);
  std::vector<Point> points(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto [across, depth] = in_layers[i];
    const double angle = 2 * std::numbers::pi * across / leaves[0];
    points[entries[i].node] = leaves[0] <= most_leaves_in_layers
                                  ? Point{across, depth * layer_height}
                                  : Point{depth * std::sin(angle), -depth * std::cos(angle)};
  }
  return points;
}

}  // namespace elect
