#include "elect/experiment/histogram.hpp"

#include <cmath>
#include <numeric>

namespace elect {

std::vector<HistogramRow> equal_rows(std::span<const std::uint64_t> octave_counts, unsigned max_rows) {
  std::vector<std::uint64_t> running(octave_counts.size());
  std::partial_sum(octave_counts.begin(), octave_counts.end(), running.begin());
  const std::uint64_t total = running.back();
  if (total == 0) return {};
  const std::size_t low = std::ranges::upper_bound(running, total / 1000) - running.begin();
  const std::size_t high = std::ranges::lower_bound(running, total - total / 1000) - running.begin();
  const double start = OctaveBins::start(low), end = OctaveBins::start(high + 1);

  // A power of two, so that no bin straddles two rows.
  double width = std::exp2(std::ceil(std::log2(end - OctaveBins::start(high))));
  while (std::ceil(end / width) - std::floor(start / width) > max_rows) width *= 2;

  std::vector<HistogramRow> rows;
  const auto count_below = [&](double time) {
    const std::size_t bin = OctaveBins::of(time);
    return bin == 0 ? 0 : running[bin - 1];
  };
  for (double from = std::floor(start / width) * width; from < end;) {
    const double to = from + width;
    rows.push_back({from, to, count_below(to) - count_below(from)});
    from = to;
  }
  return rows;
}

QuantileBins::QuantileBins(const DurationLaw& law) : ends_(count, HUGE_VAL), first_bin_(cells) {
  for (std::size_t bin = 0; bin + 1 < count; ++bin)
    ends_[bin] = law.quantile(static_cast<double>(bin + 1) / count);
  cells_per_unit_ = cells / (ends_[count - 2] - ends_.front());
  std::uint16_t bin = 0;
  for (std::size_t cell = 1; cell < cells; ++cell) {
    const double start = ends_.front() + static_cast<double>(cell) / cells_per_unit_;
    while (ends_[bin] < start) ++bin;
    first_bin_[cell] = bin;
  }
}

}  // namespace elect
