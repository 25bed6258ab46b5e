#pragma once

#include <array>
#include <cstdint>

#include "elect/graph/network.hpp"

namespace elect {

inline constexpr std::array all_directions{Direction::east, Direction::south, Direction::west,
                                           Direction::north};

/// Turned clockwise, as seen in a drawing.
constexpr Direction turned(Direction direction, unsigned quarters) {
  return static_cast<Direction>((static_cast<unsigned>(direction) + quarters) % 4);
}

constexpr Direction opposite(Direction direction) { return turned(direction, 2); }

constexpr GridPoint step(GridPoint point, Direction direction) {
  return {point.x + (direction == Direction::east) - (direction == Direction::west),
          point.y + (direction == Direction::south) - (direction == Direction::north)};
}

/// Without branches, which an irregular shape would make unpredictable.
constexpr Direction direction_to_adjacent(GridPoint from, GridPoint to) {
  return static_cast<Direction>((to.y > from.y) | (to.x < from.x) << 1 | 3 * (to.y < from.y));
}

constexpr bool are_adjacent(GridPoint one, GridPoint other) {
  return step(one, direction_to_adjacent(one, other)) == other;
}

/// A different number for each point, to key hash tables.
constexpr std::uint64_t point_key(GridPoint point) {
  return std::uint64_t{static_cast<std::uint32_t>(point.y)} << 32 | static_cast<std::uint32_t>(point.x);
}

}  // namespace elect
