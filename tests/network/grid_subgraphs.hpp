#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "elect/graph/components.hpp"
#include "elect/graph/network.hpp"

namespace elect {

/// The chosen edges with their ends, where point (x, y) is numbered y * width + x.
inline Network grid_subgraph(int width, int height, const std::vector<Edge>& all_edges,
                             std::uint64_t chosen) {
  NodeData data;
  std::vector<NodeIndex> node_at(width * height, no_node);
  const auto node = [&](NodeIndex point) {
    if (node_at[point] == no_node) {
      node_at[point] = data.grid.size();
      data.grid.push_back({static_cast<int>(point) % width, static_cast<int>(point) / width});
    }
    return node_at[point];
  };
  std::vector<Edge> edges;
  for (; chosen != 0; chosen &= chosen - 1) {
    const Edge edge = all_edges[std::countr_zero(chosen)];
    edges.push_back({node(edge.from), node(edge.to)});
  }
  return {static_cast<NodeIndex>(data.grid.size()), edges, data};
}

/// Calls back with every connected subgraph of a grid of width x height points, single points included.
template <class Callback>
void for_each_grid_subgraph(int width, int height, Callback callback) {
  std::vector<Edge> all_edges;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      callback(Network(1, {}, NodeData{.grid = {{x, y}}}));
      const NodeIndex point = y * width + x;
      if (x > 0) all_edges.push_back({point - 1, point});
      if (y > 0) all_edges.push_back({point - width, point});
    }
  }
  for (std::uint64_t chosen = 1; chosen < std::uint64_t{1} << all_edges.size(); ++chosen) {
    const Network network = grid_subgraph(width, height, all_edges, chosen);
    if (count_components(network) == 1) callback(network);
  }
}

}  // namespace elect
