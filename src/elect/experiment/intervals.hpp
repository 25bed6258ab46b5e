// How far chance may move what a batch of trials shows.
#pragma once

#include <cstdint>
#include <optional>

#include "elect/experiment/statistics.hpp"

namespace elect {

struct Estimate {
  double mean;
  std::optional<double> ci95;  ///< Half the width of Student's t interval. It takes two values.
};

/// Empty if there are no values.
std::optional<Estimate> estimate_mean(const Moments& moments);

/// The root mean square of the relative error in the winner's chance (Cohen's w): 0 if fair,
/// and sqrt(N - 1) if one of N equal nodes always wins.
struct Unfairness {
  double value;
  double noise;  ///< A fair election measures less than this in 95% of batches.
};

Unfairness measure_unfairness(const ChiSquareTest& test, std::uint64_t trials);

struct Band {
  double low, high;
};

/// The wins that chance allows a cell with this share. In at least 95% of batches, all `cells` stay
/// within their bands at once, so a single one outside means something.
Band chance_band(std::uint64_t trials, double share, std::size_t cells);

}  // namespace elect
