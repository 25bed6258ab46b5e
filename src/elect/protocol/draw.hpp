#pragma once

#include <bit>
#include <cstdint>

#include "elect/protocol/port.hpp"

namespace elect {

enum class Purpose : std::uint8_t { other, lifetime, tie_break, rematch };

/// Names one of a node's random numbers. The same name gives the same 32 bits for a whole
/// election, so results depend on the seed and not on the order of events.
struct Draw {
  Purpose purpose = Purpose::other;
  Port port = 0;
  std::uint32_t index = 0;  ///< Tells repeated draws apart: a round number, say.

  bool operator==(const Draw&) const = default;
};

/// Uniform on the open interval (0, 1).
constexpr double unit_uniform(std::uint32_t bits) { return (bits + 0.5) * 0x1p-32; }

/// A uniform draw as 2^-halvings * (1 + excess), with 1 + excess between sqrt(1/2) and sqrt(2).
struct SplitUniform {
  float halvings, excess;
};

/// Splits u = (floor(bits / 2) + 1/2) / 2^31.
[[gnu::always_inline]] constexpr SplitUniform split_uniform(std::uint32_t bits) {
  constexpr std::int32_t sqrt_half = 0x3f3504f3;
  const auto pattern =
      std::bit_cast<std::int32_t>(static_cast<float>(static_cast<std::int32_t>(bits >> 1)) + 0.5F);
  const std::int32_t exponent = (pattern - sqrt_half) >> 23;
  return {static_cast<float>(31 - exponent), std::bit_cast<float>(pattern - exponent * (1 << 23)) - 1};
}

/// -ln u, with a relative error below 5e-7.
///
/// Library logarithms differ in the last bit between platforms and vector widths. This one is plain
/// arithmetic without branches, so loops over it vectorise and every build rounds alike.
[[gnu::always_inline]] constexpr float negative_log(SplitUniform u) {
  // A minimax polynomial for ln(1 + x) / x, in Estrin's order to keep dependency chains short.
  const float x = u.excess, x2 = x * x;
  const float low = (1 - 0.500002878F * x) + (0.333350911F - 0.249733854F * x) * x2;
  const float high = (0.198939959F - 0.1720156F * x) + (0.162789893F - 0.103479888F * x) * x2;
  constexpr float ln2 = 0.693147181F;
  return u.halvings * ln2 - (low + high * (x2 * x2)) * x;
}

/// Exponential of mean 1. Rounding u to a float adds an absolute error of up to 2^-23.
[[gnu::always_inline]] constexpr float unit_exponential(std::uint32_t bits) {
  return negative_log(split_uniform(bits));
}

}  // namespace elect
