#pragma once

#include <cstdint>

namespace elect {

/// How long the fair election of n nodes lasts, on any tree (Theorem 8 and Corollary 9).
class DurationLaw {
 public:
  explicit DurationLaw(std::uint64_t nodes) : nodes_(static_cast<double>(nodes)) {}

  /// One node leads at once, so its law has no density.
  bool is_continuous() const { return nodes_ > 1; }

  double cdf(double time) const;
  double quantile(double probability) const;
  double mean() const;
  double variance() const;

 private:
  double nodes_;
};

}  // namespace elect
