#pragma once

#include <cmath>
#include <numbers>

namespace elect {

/// A Gamma(shape) draw by Marsaglia and Tsang's method, from a source of uniform draws on (0, 1).
double draw_gamma(double shape, auto& uniform) {
  // Gamma(a) is Gamma(a + 1) times U^(1/a); the method itself needs a shape of 1 or more.
  const double boost = shape < 1 ? std::pow(uniform(), 1 / shape) : 1;
  const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  while (true) {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    const double normal = radius * std::cos(2 * std::numbers::pi * uniform());
    const double step = c * normal;
    if (step <= -1) continue;
    const double excess = step * (3 + step * (3 + step));  // (1 + step)^3 - 1, exact for huge shapes too.
    const double u = uniform(), square = normal * normal;
    if (u < 1 - 0.0331 * square * square || std::log(u) < square / 2 + d * (std::log1p(excess) - excess)) {
      return d * (1 + excess) * boost;
    }
  }
}

}  // namespace elect
