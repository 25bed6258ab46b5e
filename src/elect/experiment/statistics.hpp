#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

namespace elect {

struct Moments {
  std::uint64_t count = 0;
  double mean = 0;
  double squared_deviations = 0;
  double min = HUGE_VAL;
  double max = -HUGE_VAL;

  static Moments of(std::span<const double> values);

  /// Rounds, so merge in a fixed order.
  void merge(const Moments& other);

  std::optional<double> variance() const;
};

struct ChiSquareTest {
  double statistic;
  std::uint64_t groups;  ///< Fewer than the cells if these were pooled.
  double p;
};

/// Pearson's test that cells are hit in proportion to their weights.
///
/// The chi-square law holds only if each cell expects several hits, so neighbouring cells are pooled
/// until they expect five: put cells that might share a bias side by side. Empty if too few hits remain.
std::optional<ChiSquareTest> test_shares(std::span<const std::uint64_t> counts,
                                         const std::function<double(std::size_t)>& weight_of);

inline std::optional<ChiSquareTest> test_uniform(std::span<const std::uint64_t> counts) {
  return test_shares(counts, [](std::size_t) { return 1.0; });
}

struct KolmogorovSmirnovTest {
  double distance;
  double p;
};

/// The test for counts in bins of equal probability. Binning errs towards a larger p.
std::optional<KolmogorovSmirnovTest> test_law(std::span<const std::uint64_t> counts);

}  // namespace elect
