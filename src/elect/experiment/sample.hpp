#pragma once

#include <cstdint>

#include "elect/engine/exact/removal_tree.hpp"

namespace elect {

/// What statistics need of one trial. Nodes are counted by their position in the rooted removal
/// tree, or by their index if there is no such tree.
struct Sample {
  static constexpr Position none = UINT32_MAX;
  static constexpr Position nobody = none - 1;  ///< Wins a trial that ends well, but not with one leader.
  static constexpr std::uint64_t uncounted = UINT64_MAX;

  Position winner = none;     ///< `none` if the trial failed.
  Position last_edge = none;  ///< The position of its lower end.
  double duration = 0;        ///< Under faults, that of the last recovery.
  std::uint64_t messages = uncounted;

  bool has_winner() const { return winner < nobody; }
};

}  // namespace elect
