#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>
#include <vector>

#include "elect/graph/generators/families.hpp"
#include "elect/graph/grid.hpp"
#include "elect/support/split_mix.hpp"

namespace elect {
namespace {

/// The node at each point. Near points share a tile, so the edge of a growing shape stays in the cache.
class Plane {
 public:
  /// It is no_node at a free point. Valid until the next call.
  NodeIndex& operator[](GridPoint point) {
    return tiles_[point_key({point.x >> 3, point.y >> 3})].nodes[(point.y & 7) * 8 + (point.x & 7)];
  }

 private:
  struct Tile {
    Tile() { nodes.fill(no_node); }
    std::array<NodeIndex, 64> nodes;
  };

  boost::unordered_flat_map<std::uint64_t, Tile> tiles_;
};

/// Applies the rules of Proposition 12 (El Hibaoui et al.) at random places.
class Growth {
 public:
  Growth() { add_node({0, 0}); }  // Rule (a)

  NodeIndex node_count() const { return points_.size(); }

  /// Each side of a node is tried only once, which leaves some adjacent nodes unlinked.
  void try_one_side(SplitMix& random) {
    std::swap(untried_[random.below(untried_.size())], untried_.back());
    const auto [node, direction] = untried_.back();
    untried_.pop_back();
    if (linked(node, direction)) return;
    const GridPoint target = step(points_[node], direction);
    if (const NodeIndex found = node_at_[target]; found == no_node) {
      link(node, direction, add_node(target));  // Rule (b)
    } else if (completes_cell(node, direction, found)) {
      link(node, direction, found);  // Rule (c)
    }
  }

  Network finish() && {
    return {static_cast<NodeIndex>(sides_.size()), edges_, {.grid = std::move(points_)}};
  }

 private:
  static std::uint8_t bit(Direction direction) { return 1U << static_cast<unsigned>(direction); }

  bool linked(NodeIndex node, Direction direction) const { return (sides_[node] & bit(direction)) != 0; }

  bool completes_cell(NodeIndex node, Direction direction, NodeIndex neighbour) {
    for (const Direction side : {turned(direction, 1), turned(direction, 3)}) {
      if (linked(node, side) && linked(neighbour, side) &&
          linked(node_at_[step(points_[node], side)], direction)) {
        return true;
      }
    }
    return false;
  }

  NodeIndex add_node(GridPoint point) {
    const NodeIndex node = node_count();
    node_at_[point] = node;
    points_.push_back(point);
    sides_.push_back(0);
    for (const Direction direction : all_directions) untried_.emplace_back(node, direction);
    return node;
  }

  void link(NodeIndex node, Direction direction, NodeIndex neighbour) {
    sides_[node] |= bit(direction);
    sides_[neighbour] |= bit(opposite(direction));
    edges_.push_back({node, neighbour});
  }

  std::vector<GridPoint> points_;
  std::vector<std::uint8_t> sides_;  ///< A bit for each direction in which the node has a link.
  std::vector<Edge> edges_;
  std::vector<std::pair<NodeIndex, Direction>> untried_;
  Plane node_at_;
};

}  // namespace

Network make_polyominoid(NodeIndex node_count, std::uint64_t seed) {
  SplitMix random(seed);
  Growth growth;
  while (growth.node_count() < node_count) growth.try_one_side(random);
  return std::move(growth).finish();
}

}  // namespace elect
