#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace elect {

/// Each board's wins are within 4.5 standard deviations of its weight's share.
inline void expect_shares(const std::vector<int>& wins, const std::vector<int>& weights) {
  double runs = 0, total = 0;
  for (std::size_t board = 0; board < wins.size(); ++board) {
    runs += wins[board];
    total += weights[board];
  }
  for (std::size_t board = 0; board < wins.size(); ++board) {
    const double share = weights[board] / total;
    EXPECT_NEAR(wins[board], runs * share, 4.5 * std::sqrt(runs * share * (1 - share))) << "board " << board;
  }
}

}  // namespace elect
