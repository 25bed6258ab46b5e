#pragma once

#include <array>
#include <cstdint>

#include "elect/protocol/node.hpp"

namespace elect {

/// The directions in which a node has ports.
struct Compass {
  std::uint8_t bits = 0;
  ELECT_FIELDS(bits)

  static Compass of(Port degree, auto direction_of) {
    Compass compass;
    for (Port port = 0; port < degree; ++port)
      compass.bits |= static_cast<std::uint8_t>(1U << static_cast<unsigned>(direction_of(port)));
    return compass;
  }

  bool has(Direction direction) const { return ((bits >> static_cast<unsigned>(direction)) & 1) != 0; }
};

/// A polyominoid's right-most spanning tree (Proposition 13), from one exchange with the neighbours.
struct RightmostTree {
  struct Ports {
    static constexpr const char* name = "port list";
    Compass compass;
    ELECT_FIELDS(compass)
  };

  static constexpr Assumptions assumes{.network = NetworkClass::polyominoid, .start = Start::woken};
  static constexpr unsigned max_early_messages = 4;
  using Message = Messages<Ports>;

  /// By direction; empty where there is no neighbour or it has not spoken yet.
  using Neighbours = std::array<Compass, 4>;

  Neighbours neighbours{};
  std::uint8_t heard = 0;
  ELECT_FIELDS(neighbours, heard)

  /// Keeps every horizontal edge, and every vertical one that is not the left side of a complete cell.
  static bool keeps(Direction edge, const Neighbours& neighbours) {
    if (edge == Direction::east || edge == Direction::west) return true;
    const auto towards = [&](Direction direction) { return neighbours[static_cast<unsigned>(direction)]; };
    return !(towards(edge).has(Direction::east) && towards(Direction::east).has(edge));
  }

  Rule on_start(auto& node) {
    const Compass own = Compass::of(node.degree(), [&](Port port) { return node.direction(port); });
    for (Port port = 0; port < node.degree(); ++port) node.send(port, Ports{own});
    return {"tells its neighbours which ports it has"};
  }

  Rule on_message(auto& node, Port in, const Ports& ports) {
    neighbours[static_cast<unsigned>(node.direction(in))] = ports.compass;
    ++heard;
    return {"notes the neighbour's ports"};
  }

  bool ready(auto& node) const { return heard == node.degree(); }
  bool contains(auto& node, Port port) const { return keeps(node.direction(port), neighbours); }
};

}  // namespace elect
