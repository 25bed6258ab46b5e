#include "elect/io/robots/grid_points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>

#include "elect/graph/grid.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

/// Leaves room for a step in any direction.
bool is_coordinate(double value) { return value == std::floor(value) && std::abs(value) < INT32_MAX; }

const std::vector<double>* coordinates(const NodeData& data, std::string_view axis) {
  for (const auto& [key, values] : data.attributes) {
    if (same_word(key, axis) && std::ranges::all_of(values, is_coordinate)) return &values;
  }
  return nullptr;
}

}  // namespace

std::vector<GridPoint> grid_points(const NodeData& data, std::span<const Edge> edges,
                                   std::vector<std::string>& notes) {
  const std::vector<double>* x = coordinates(data, "x");
  const std::vector<double>* y = coordinates(data, "y");
  if (x == nullptr || y == nullptr) return {};
  const auto give_up = [&](NodeIndex one, NodeIndex other, std::string_view reason) {
    notes.push_back(fmt::format("x and y are not taken as grid points, since nodes {} and {} {}",
                                data.names[one], data.names[other], reason));
    return std::vector<GridPoint>{};
  };
  std::vector<GridPoint> points(x->size());
  boost::unordered_flat_map<std::uint64_t, NodeIndex> node_at(points.size());
  for (NodeIndex node = 0; node < points.size(); ++node) {
    points[node] = {static_cast<std::int32_t>((*x)[node]), static_cast<std::int32_t>((*y)[node])};
    const auto [entry, is_new] = node_at.emplace(point_key(points[node]), node);
    if (!is_new) return give_up(entry->second, node, "share a point");
  }
  for (const auto [from, to] : edges) {
    if (!are_adjacent(points[from], points[to])) return give_up(from, to, "are linked but not adjacent");
  }
  return points;
}

}  // namespace elect
