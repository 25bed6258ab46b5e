#include "elect/graph/holes.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>
#include <vector>

#include "elect/graph/grid.hpp"
#include "elect/graph/shape.hpp"

namespace elect {
namespace {

Port port_towards(const Network& network, NodeIndex node, Direction direction) {
  for (Port port = 0; port < network.degree(node); ++port) {
    if (network.direction(node, port) == direction) return port;
  }
  return no_port;
}

bool is_top_left_of_complete_cell(const Network& network, NodeIndex node) {
  for (const Direction direction : all_directions) {
    const Port port = port_towards(network, node, direction);
    if (port == no_port) return false;
    node = network.links(node)[port].neighbour;
  }
  return true;
}

Port rightmost_port(const Network& network, NodeIndex node, Direction heading) {
  for (const unsigned quarters : {1, 0, 3}) {
    if (const Port port = port_towards(network, node, turned(heading, quarters)); port != no_port)
      return port;
  }
  return port_towards(network, node, opposite(heading));
}

struct Face {
  std::int64_t area;      ///< Positive if enclosed; 1 for a complete cell.
  NodeIndex first, last;  ///< Of the nodes around it, in reading order.
};

/// Walks once around the face on the right of a port, marking the ports taken.
Face walk_face(const Network& network, NodeIndex node, Port port, std::vector<bool>& walked) {
  const std::vector<GridPoint>& points = network.data().grid;
  const auto reading_order = [&](NodeIndex at) { return std::pair(points[at].y, points[at].x); };
  Face face{.area = 0, .first = node, .last = node};
  while (!walked[network.link_index(node, port)]) {
    walked[network.link_index(node, port)] = true;
    const NodeIndex next = network.links(node)[port].neighbour;
    face.area += std::int64_t{points[node].x} * (points[next].y - points[node].y);
    if (reading_order(next) < reading_order(face.first)) face.first = next;
    if (reading_order(next) > reading_order(face.last)) face.last = next;
    port = rightmost_port(network, next, network.direction(node, port));
    node = next;
  }
  return face;
}

}  // namespace

std::uint32_t count_holes(const Network& network, std::uint32_t components) {
  // Euler's formula gives the number of enclosed areas.
  std::uint32_t holes = network.edge_count() + components - network.node_count();
  for (NodeIndex node = 0; node < network.node_count(); ++node) {
    if (is_top_left_of_complete_cell(network, node)) --holes;
  }
  return holes;
}

std::string locate_hole(const Network& network) {
  std::vector<bool> walked(2 * std::size_t{network.edge_count()});
  for (NodeIndex node = 0; node < network.node_count(); ++node) {
    for (Port port = 0; port < network.degree(node); ++port) {
      if (const Face face = walk_face(network, node, port, walked); face.area > 1) {
        return fmt::format("between nodes {} and {}", network.describe(face.first),
                           network.describe(face.last));
      }
    }
  }
  throw std::logic_error("locate_hole needs a network with a hole");
}

}  // namespace elect
