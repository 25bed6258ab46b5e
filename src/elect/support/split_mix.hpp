#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "elect/protocol/mixing.hpp"

namespace elect {

/// Steele, Lea and Flood's SplitMix64. Unlike <random>'s distributions it is the same everywhere.
class SplitMix {
 public:
  explicit constexpr SplitMix(std::uint64_t seed) : state_(seed) {}

  /// Output number `index` of the stream that `seed` starts, without running the stream.
  static constexpr std::uint64_t at(std::uint64_t seed, std::uint64_t index) { return mix(seed, index); }

  constexpr std::uint64_t next() { return at(state_, drawn_++); }

  /// Uniform on 0 to bound - 1, with a bias below bound / 2^64.
  constexpr std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }

  /// Fills the first `count` places with a uniform sample of the items, in uniform order.
  template <class Item>
  constexpr void shuffle_front(std::span<Item> items, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) std::swap(items[i], items[i + below(items.size() - i)]);
  }

 private:
  std::uint64_t state_;
  std::uint64_t drawn_ = 0;
};

}  // namespace elect
