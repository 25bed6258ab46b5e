#include "elect/experiment/statistics.hpp"

#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/kolmogorov_smirnov.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/discrete_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <limits>
#include <numeric>
#include <vector>

#include "elect/support/split_mix.hpp"

namespace elect {
namespace {

using Random =
    boost::random::mt19937_64;  // Unlike <random>'s, Boost's distributions are the same everywhere.

double total(std::span<const std::uint64_t> counts) {
  return static_cast<double>(std::reduce(counts.begin(), counts.end()));
}

double pearsons_sum(std::span<const std::uint64_t> observed, std::span<const double> expected) {
  double sum = 0;
  for (std::size_t cell = 0; cell < observed.size(); ++cell)
    sum += std::pow(static_cast<double>(observed[cell]) - expected[cell], 2) / expected[cell];
  return sum;
}

double collisions(std::uint64_t hits, double expected) {
  return static_cast<double>(hits) * (static_cast<double>(hits) - 1) / expected;
}

/// The ordered pairs of hits that share a cell, each divided by the hits that the cell expects.
double collision_sum(std::span<const std::uint64_t> observed, std::span<const double> expected) {
  double sum = 0;
  for (std::size_t cell = 0; cell < observed.size(); ++cell)
    sum += collisions(observed[cell], expected[cell]);
  return sum;
}

/// Draws batches whose hits fall as expected, in time linear in the hits or the cells, whichever are fewer.
class FairBatches {
 public:
  FairBatches(std::span<const double> expected, std::uint64_t hits)
      : expected_(expected),
        hits_(hits),
        any_cell_(expected.begin(), expected.end()),
        counts_(expected.size()) {}

  std::span<const double> expected() const { return expected_; }

  double draw_collision_sum(Random& random) {
    return hits_ < 10 * expected_.size() ? draw_each_hit(random) : draw_each_cell(random);
  }

 private:
  double draw_each_hit(Random& random) {
    double sum = 0;
    drawn_.resize(hits_);
    for (std::size_t& cell : drawn_) {
      cell = any_cell_(random);
      sum += 2 * static_cast<double>(counts_[cell]++) / expected_[cell];
    }
    for (const std::size_t cell : drawn_) counts_[cell] = 0;
    return sum;
  }

  /// From the last cell back, each takes its share of the hits that are left.
  double draw_each_cell(Random& random) {
    if (up_to_.empty()) std::partial_sum(expected_.begin(), expected_.end(), std::back_inserter(up_to_));
    double sum = 0;
    auto left = static_cast<std::int64_t>(hits_);
    for (std::size_t cell = expected_.size(); cell-- > 0;) {
      const std::int64_t taken =
          boost::random::binomial_distribution<std::int64_t>(left, expected_[cell] / up_to_[cell])(random);
      left -= taken;
      sum += collisions(taken, expected_[cell]);
    }
    return sum;
  }

  std::span<const double> expected_;
  std::uint64_t hits_;
  boost::random::discrete_distribution<std::size_t> any_cell_;
  std::vector<std::uint64_t> counts_;
  std::vector<std::size_t> drawn_;
  std::vector<double> up_to_;
};

/// How likely the counts are under the expected shares, over how likely they are under shares from a
/// Dirichlet law around those. By Markov's inequality, fair counts bring that below x with a chance of at
/// most x.
double likelihood_ratio(std::span<const std::uint64_t> observed, std::span<const double> expected) {
  using boost::math::lgamma;
  const double cells = static_cast<double>(observed.size()), hits = total(observed);
  double log_ratio = lgamma(cells + hits) - lgamma(cells);
  for (std::size_t cell = 0; cell < observed.size(); ++cell) {
    if (observed[cell] == 0) continue;
    const double count = static_cast<double>(observed[cell]), share = expected[cell] / hits;
    log_ratio += count * std::log(share) - lgamma(cells * share + count) + lgamma(cells * share + 1) -
                 std::log(cells * share);
  }
  return std::exp(log_ratio);
}

/// Besag and Clifford's sequential Monte Carlo test, which stops early where p is plainly large. The counts
/// seed it, so the same counts give the same p.
double simulated_p(std::span<const std::uint64_t> observed, FairBatches batches) {
  constexpr int enough_above = 50, most_batches = 9999;
  // No simulation could reach so far into the tail.
  if (const double bound = likelihood_ratio(observed, batches.expected()); bound < 1e-6) return bound;
  Random random(std::accumulate(observed.begin(), observed.end(), std::uint64_t{0}, SplitMix::at));
  const double sum = collision_sum(observed, batches.expected()), rounding = 1e-11 * sum;
  // Collisions are few, so ties are many. A random rank among them keeps p uniform.
  const std::uint64_t rank = random();
  int above = 0;
  for (int drawn = 1; drawn <= most_batches; ++drawn) {
    const double excess = batches.draw_collision_sum(random) - sum;
    above += std::abs(excess) <= rounding ? random() > rank : excess > 0;
    if (above == enough_above) return static_cast<double>(above) / drawn;
  }
  return (above + 1.0) / (most_batches + 1);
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

std::optional<std::uint64_t> hits_needed(std::size_t cells, const WeightOf& weight_of) {
  double with_share = 0;
  for (std::size_t cell = 0; cell < cells; ++cell) with_share += weight_of(cell) > 0 ? 1 : 0;
  if (with_share < 2) return std::nullopt;
  // N hits make N(N - 1) / 2 pairs, and one pair in `with_share` collides.
  constexpr double enough_collisions = 10;
  return static_cast<std::uint64_t>(
      std::max(10.0, std::ceil(0.5 + std::sqrt(0.25 + 2 * enough_collisions * with_share))));
}

std::optional<ChiSquareTest> test_shares(std::span<const std::uint64_t> counts, const WeightOf& weight_of) {
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    if (counts[cell] != 0 && weight_of(cell) == 0) return ChiSquareTest{HUGE_VAL, counts.size(), 0};
  }
  const std::uint64_t hits = std::reduce(counts.begin(), counts.end());
  if (hits < hits_needed(counts.size(), weight_of).value_or(UINT64_MAX)) return std::nullopt;
  std::vector<std::uint64_t> observed;
  std::vector<double> expected;
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    if (weight_of(cell) == 0) continue;
    observed.push_back(counts[cell]);
    expected.push_back(weight_of(cell));
  }
  const double total_weight = std::accumulate(expected.begin(), expected.end(), 0.0);
  for (double& share : expected)
    share = std::max(static_cast<double>(hits) * share / total_weight, std::numeric_limits<double>::min());

  const auto cells = static_cast<double>(observed.size());
  const bool is_dense = std::ranges::min(expected) >= 5;
  // Pearson's sum has the same mean, but one hit on a very light cell would swamp it.
  const double statistic = is_dense ? pearsons_sum(observed, expected)
                                    : collision_sum(observed, expected) + cells - static_cast<double>(hits);
  double extra_skew = 0;  // Beyond that of the chi-square law.
  for (const double mean : expected) extra_skew += 4 / mean;
  extra_skew /= std::pow(2 * cells, 1.5);
  const double p = is_dense || extra_skew < 0.03
                       ? cdf(complement(boost::math::chi_squared(cells - 1), std::max(statistic, 0.0)))
                       : simulated_p(observed, FairBatches(expected, hits));
  return ChiSquareTest{statistic, observed.size(), p};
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
