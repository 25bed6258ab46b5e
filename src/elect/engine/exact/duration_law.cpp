#include "elect/engine/exact/duration_law.hpp"

#include <algorithm>
#include <boost/math/quadrature/tanh_sinh.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>

namespace elect {
namespace {

// The series in `cdf` has a ratio of at most y / 2k, and matters only for y up to about 80.
constexpr std::size_t series_terms = 128;

double minus_log_p(double time) {
  return time < 1 ? -std::log(-std::expm1(-time)) : -std::log1p(-std::exp(-time));
}

}  // namespace

DurationLaw::DurationLaw(std::uint64_t nodes) : rest_(static_cast<double>(nodes - 1)) {
  for (std::size_t power = 1; power <= series_terms; ++power)
    power_sums_.push_back(rest_ * std::pow(rest_ + 1, -1.0 * power));
}

DurationLaw::DurationLaw(std::span<const double> weights) : power_sums_(series_terms) {
  const auto heaviest = std::ranges::max_element(weights);
  heaviest_ = *heaviest;
  for (const double& weight : weights) rest_ += &weight == &*heaviest ? 0 : weight;
  for (const double& weight : weights) {
    const double share = &weight == &*heaviest ? 0 : weight / (heaviest_ + rest_);
    double power = share;
    for (std::size_t k = 0; k < series_terms && power > 1e-45 * share; ++k, power *= share)
      power_sums_[k] += power;
  }
}

double DurationLaw::cdf(double time) const {
  if (!is_continuous()) return time >= 0 ? 1 : 0;
  if (time <= 0) return 0;
  // With p = e^-x and y = xW, the law is e^(-x rest) + e^-y times the sum of e^(y share) - 1 over the
  // lighter nodes. As a series in y, that sum takes the same time for any number of nodes.
  const double x = minus_log_p(time);
  const double y = x * (heaviest_ + rest_);
  double poisson = std::exp(-y), lighter = 0;
  for (std::size_t k = 1; k <= series_terms; ++k) {
    poisson *= y / static_cast<double>(k);
    const double term = poisson * power_sums_[k - 1];
    lighter += term;
    if (term <= 1e-18 * lighter) break;
  }
  return std::exp(-x * rest_) + lighter;
}

// With tiny weights, 1 - cdf would be all rounding. Of k Poisson events, not all fall on one node.
double DurationLaw::survival(double time) const {
  const double total = heaviest_ + rest_, y = minus_log_p(time) * total;
  if (total >= 1 || !(y < 1)) return 1 - cdf(time);
  double poisson = y * std::exp(-y), sum = 0;
  for (std::size_t k = 2; k <= series_terms && poisson > 1e-18 * sum; ++k) {
    poisson *= y / static_cast<double>(k);
    sum += poisson * (-std::expm1(static_cast<double>(k) * std::log1p(-rest_ / total)) - power_sums_[k - 1]);
  }
  return sum;
}

double DurationLaw::quantile(double probability) const {
  constexpr double earliest = 1e-300;
  if (cdf(earliest) >= probability) return 0;
  // In the logarithm of time, because with tiny weights quantiles span hundreds of decades.
  const auto excess = [&](double log_time) { return cdf(std::exp(log_time)) - probability; };
  const double typical = std::log(std::log1p(rest_));
  const double low = excess(typical - 1) < 0 ? typical - 1 : std::log(earliest);
  const double high = excess(typical + 1) > 0 ? typical + 1 : std::log(1000.0);
  std::uintmax_t steps = 200;
  const auto root = boost::math::tools::toms748_solve(
      excess, low, high, [](double a, double b) { return b - a < 1e-13; }, steps);
  return std::exp((root.first + root.second) / 2);
}

// The closed form for weights is a signed sum that cancels badly for many nodes; the integral does not.
double DurationLaw::moment(int order) const {
  if (!is_continuous()) return 0;
  const double middle = std::max(1.0, std::log(rest_));
  const auto integrand = [&](double time) { return order * std::pow(time, order - 1) * survival(time); };
  static boost::math::quadrature::tanh_sinh<double> integrator;
  return integrator.integrate(integrand, 0.0, middle, 1e-13) +
         integrator.integrate(integrand, middle, middle + 25, 1e-13);
}

}  // namespace elect
