// The compiler's own names stand for those of <cmath>, which a freestanding build lacks. Only weights that
// are not whole need them, and with them libm.
#pragma once

#include <numbers>

#include "elect/protocol/draw.hpp"

namespace elect {

/// A Gamma(shape) draw by Marsaglia and Tsang's method. `bits()` gives 32 fresh random bits.
double draw_gamma(double shape, auto& bits) {
  if (shape == 1) return -__builtin_log(unit_uniform(bits()));
  // Gamma(a) is Gamma(a + 1) times U^(1/a); the method itself needs a shape of 1 or more.
  const double boost = shape < 1 ? __builtin_pow(unit_uniform(bits()), 1 / shape) : 1;
  const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  const double c = 1 / __builtin_sqrt(9 * d);
  while (true) {
    const float radius = __builtin_sqrtf(2 * unit_exponential(bits()));
    const double normal =
        radius * __builtin_cosf(static_cast<float>(std::numbers::pi * unit_uniform(bits())));
    const double step = c * normal;
    if (step <= -1) continue;
    const double excess = step * (3 + step * (3 + step));  // (1 + step)^3 - 1, exact for huge shapes too.
    const double u = unit_uniform(bits()), square = normal * normal;
    if (u < 1 - 0.0331 * square * square ||
        __builtin_log(u) < square / 2 + d * (__builtin_log1p(excess) - excess)) {
      return d * (1 + excess) * boost;
    }
  }
}

}  // namespace elect
