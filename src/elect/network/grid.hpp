#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "elect/network/network.hpp"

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

/// Empty unless the points are adjacent.
constexpr std::optional<Direction> direction_between(GridPoint from, GridPoint to) {
  for (const Direction direction : all_directions) {
    if (step(from, direction) == to) return direction;
  }
  return std::nullopt;
}

/// A different number for each point, to key hash tables.
constexpr std::uint64_t point_key(GridPoint point) {
  return std::uint64_t{static_cast<std::uint32_t>(point.y)} << 32 | static_cast<std::uint32_t>(point.x);
}

}  // namespace elect
