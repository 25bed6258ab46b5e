#include "elect/experiment/duration_law.hpp"

#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>

namespace elect {

double DurationLaw::cdf(double time) const {
  if (!is_continuous()) return time >= 0 ? 1 : 0;
  if (time <= 0) return 0;
  // p^n + n(1 - p)p^(n-1) for p = 1 - e^-t, in a form that keeps its precision for large n.
  const double alive = std::exp(-time);
  return std::exp((nodes_ - 1) * std::log1p(-alive)) * (1 + (nodes_ - 1) * alive);
}

double DurationLaw::quantile(double probability) const {
  if (!is_continuous()) return 0;
  std::uintmax_t steps = 200;
  const auto [low, high] = boost::math::tools::bracket_and_solve_root(
      [&](double time) { return cdf(time) - probability; }, std::log(nodes_), 1.25, true,
      boost::math::tools::eps_tolerance<double>(44), steps);
  return (low + high) / 2;
}

double DurationLaw::mean() const { return boost::math::digamma(nodes_ + 1) - boost::math::digamma(2.0); }

double DurationLaw::variance() const {
  return boost::math::trigamma(2.0) - boost::math::trigamma(nodes_ + 1);
}

}  // namespace elect
