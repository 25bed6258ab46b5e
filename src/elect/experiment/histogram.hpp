#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "elect/engine/exact/duration_law.hpp"

namespace elect {

/// Bins for times of unknown range: each octave from 2^-48 to 2^80 has 256, read off a double's bits.
struct OctaveBins {
  static constexpr int dropped_bits = 44;
  static constexpr std::int64_t first = std::bit_cast<std::int64_t>(0x1p-48) >> dropped_bits;
  static constexpr std::int64_t count = 128 * 256;

  static std::size_t of(double time) {
    return std::clamp((std::bit_cast<std::int64_t>(time) >> dropped_bits) - first, std::int64_t{0},
                      count - 1);
  }

  static double start(std::size_t bin) {
    return bin == 0 ? 0 : std::bit_cast<double>((static_cast<std::int64_t>(bin) + first) << dropped_bits);
  }
};

struct HistogramRow {
  double from, to;
  std::uint64_t count;
};

/// At most `max_rows` rows of equal width that hold all but the outermost thousandth at each end.
std::vector<HistogramRow> equal_rows(std::span<const std::uint64_t> octave_counts, unsigned max_rows);

/// Bins that are equally likely under a law.
class QuantileBins {
 public:
  static constexpr std::size_t count = 2048;

  explicit QuantileBins(const DurationLaw& law);

  std::size_t of(double time) const {
    const double cell = std::clamp((time - ends_.front()) * cells_per_unit_, 0.0, cells - 1.0);
    std::size_t bin = first_bin_[static_cast<std::int64_t>(cell)];
    bin += time >= ends_[bin] ? 1 : 0;  // Usually the only step, and without a branch.
    while (time >= ends_[bin]) ++bin;
    return bin;
  }

 private:
  static constexpr std::size_t cells = 8 * count;

  std::vector<double> ends_;
  double cells_per_unit_;
  std::vector<std::uint16_t> first_bin_;  ///< For equal cells of time, so that nothing is searched.
};

}  // namespace elect
