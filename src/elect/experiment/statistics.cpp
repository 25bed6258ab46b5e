#include "elect/experiment/statistics.hpp"

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/kolmogorov_smirnov.hpp>
#include <numeric>
#include <utility>

namespace elect {
namespace {

double total(std::span<const std::uint64_t> counts) {
  return static_cast<double>(std::reduce(counts.begin(), counts.end()));
}

}  // namespace

Moments Moments::of(std::span<const double> values) {
  if (values.empty()) return {};
  double sum = 0, min = HUGE_VAL, max = -HUGE_VAL, squares = 0;
  for (const double value : values) {
    sum += value - values[0];  // Exact if all are equal.
    min = std::min(min, value);
    max = std::max(max, value);
  }
  const double mean = values[0] + sum / static_cast<double>(values.size());
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {values.size(), mean, squares, min, max};
}

void Moments::merge(const Moments& other) {
  if (other.count == 0) return;
  const double gap = other.mean - mean;
  const double share = static_cast<double>(other.count) / static_cast<double>(count + other.count);
  squared_deviations += other.squared_deviations + gap * gap * share * static_cast<double>(count);
  mean += gap * share;
  count += other.count;
  min = std::min(min, other.min);
  max = std::max(max, other.max);
}

std::optional<double> Moments::variance() const {
  if (count < 2) return std::nullopt;
  return squared_deviations / static_cast<double>(count - 1);
}

std::optional<ChiSquareTest> test_shares(std::span<const std::uint64_t> counts,
                                         const std::function<double(std::size_t)>& weight_of) {
  const double hits = total(counts);
  double total_weight = 0;
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    if (weight_of(cell) == 0 && counts[cell] != 0) return ChiSquareTest{HUGE_VAL, counts.size(), 0};
    total_weight += weight_of(cell);
  }

  struct Group {
    double hits = 0, weight = 0;
  } open, last;
  const auto expected = [&](const Group& group) { return hits * group.weight / total_weight; };
  const auto deviation = [&](const Group& group) {
    return std::pow(group.hits - expected(group), 2) / expected(group);
  };
  double statistic = 0;
  std::uint64_t groups = 0;
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    open = {open.hits + static_cast<double>(counts[cell]), open.weight + weight_of(cell)};
    if (expected(open) < 5) continue;
    if (groups++ != 0) statistic += deviation(last);
    last = std::exchange(open, {});
  }
  if (groups < 2) return std::nullopt;
  statistic += deviation({last.hits + open.hits, last.weight + open.weight});
  const boost::math::chi_squared law(static_cast<double>(groups - 1));
  return ChiSquareTest{statistic, groups, cdf(complement(law, statistic))};
}

std::optional<KolmogorovSmirnovTest> test_law(std::span<const std::uint64_t> counts) {
  const double hits = total(counts);
  if (hits == 0) return std::nullopt;
  double distance = 0, so_far = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    so_far += static_cast<double>(counts[bin]);
    distance = std::max(distance, std::abs(so_far / hits - static_cast<double>(bin + 1) / counts.size()));
  }
  // Boost has the limit law. Stephens's correction makes it fit small samples too.
  const double root = std::sqrt(hits) + 0.12 + 0.11 / std::sqrt(hits);
  const boost::math::kolmogorov_smirnov_distribution<double> law(root * root);
  return KolmogorovSmirnovTest{distance, std::max(0.0, cdf(complement(law, distance)))};  // Never -0.
}

}  // namespace elect
