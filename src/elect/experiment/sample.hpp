#pragma once

#include <cstdint>

#include "elect/engine/exact/removal_tree.hpp"

namespace elect {

/// What statistics need of one trial. Nodes are counted by their position in the rooted removal
/// tree, or by their index if there is no such tree.
struct Sample {
  static constexpr Position none = UINT32_MAX;
  static constexpr std::uint64_t uncounted = UINT64_MAX;

  Position winner = none;     ///< `none` if the trial failed.
  Position last_edge = none;  ///< The position of its lower end.
  double duration = 0;
  std::uint64_t messages = uncounted;
};

}  // namespace elect
