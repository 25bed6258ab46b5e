#include "elect/experiment/intervals.hpp"

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace elect {
namespace {

constexpr double risk = 0.05;

// Long doubles would make a heat map's thousands of quantiles slow.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

std::optional<Estimate> estimate_mean(const Moments& moments) {
  if (moments.count == 0) return std::nullopt;
  const auto variance = moments.variance();
  if (!variance) return Estimate{moments.mean};
  const auto count = static_cast<double>(moments.count);
  const boost::math::students_t_distribution<double, InDoubles> law(count - 1);
  return Estimate{moments.mean, quantile(law, 1 - risk / 2) * std::sqrt(*variance / count)};
}

Unfairness measure_unfairness(const ChiSquareTest& test, std::uint64_t trials) {
  // The statistic averages freedom + (trials - 1) w^2, so sampling alone does not count as unfairness.
  const auto freedom = static_cast<double>(test.groups - 1);
  const auto effect = [&](double statistic) {
    return std::sqrt(std::max(0.0, statistic - freedom) / static_cast<double>(trials - 1));
  };
  const boost::math::chi_squared_distribution<double, InDoubles> law(freedom);
  return {effect(test.statistic), effect(quantile(law, 1 - risk))};
}

Band chance_band(std::uint64_t trials, double share, std::size_t cells) {
  const auto count = static_cast<double>(trials);
  if (share <= 0) return {0, 0};
  if (share >= 1) return {count, count};
  const boost::math::binomial_distribution<double, InDoubles> law(count, share);
  const double tail = risk / 2 / static_cast<double>(cells);
  return {quantile(law, tail), quantile(complement(law, tail))};
}

}  // namespace elect
