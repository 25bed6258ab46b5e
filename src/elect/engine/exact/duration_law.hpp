#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace elect {

/// How long a fair election lasts, on any tree: Theorem 8 and Corollary 9, and their extension to weights.
///
/// With p = 1 - e^-t and W the total weight, the distribution is the sum over v of p^(W - w_v), less (n -
/// 1)p^W.
class DurationLaw {
 public:
  /// For unit weights.
  explicit DurationLaw(std::uint64_t nodes);

  /// At least one weight must be positive.
  explicit DurationLaw(std::span<const double> weights);

  /// If only one node can win, the duration is always 0.
  bool is_continuous() const { return rest_ > 0; }

  /// Tiny weights make durations too short for a double to tell apart.
  bool is_testable() const { return cdf(1e-300) < 1e-12; }

  double cdf(double time) const;
  double quantile(double probability) const;
  double mean() const { return moment(1); }
  double variance() const { return moment(2) - mean() * mean(); }

 private:
  double survival(double time) const;
  double moment(int order) const;

  // The heaviest node is kept apart, so that no other has more than half of the total weight.
  double heaviest_ = 1;
  double rest_ = 0;
  std::vector<double> power_sums_;  ///< Of the lighter nodes' shares, from the first power on.
};

}  // namespace elect
