// Counter-based randomness: each number is a function of what it is for, never of what was drawn
// before. So results do not depend on threads, machines or vector width.
#pragma once

#include <cstdint>

#include "elect/graph/network.hpp"
#include "elect/protocol/draw.hpp"
#include "elect/support/split_mix.hpp"

namespace elect {

/// 64 well-mixed bits, in halves because vector units multiply 32-bit lanes.
struct Key {
  std::uint32_t offset, factor;

  static constexpr Key from(std::uint64_t bits) {
    return {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)};
  }
};

/// One draw from the key of a trial and the key of a place in it. Both are random already, so
/// two multiplications suffice; for any place the result is exactly uniform over trials.
[[gnu::always_inline]] constexpr std::uint32_t random_bits(Key trial, Key place) {
  const std::uint32_t product = (trial.offset + place.offset) * (trial.factor ^ (place.factor | 1));
  return (product ^ (product >> 16)) * 0x85ebca6bU;
}

class Randomness {
 public:
  enum class Stream : std::uint8_t {
    trials,
    places,
    delays,
    identities,
    initiators,
    faults,
    gaps,
    link_weights,
    choices,
    losses
  };

  explicit constexpr Randomness(std::uint64_t seed)
      : root_(SplitMix::at(seed, 0)), trials_(branch(Stream::trials)), places_(branch(Stream::places)) {}

  /// The seed of one trial's stream.
  constexpr std::uint64_t seed_of(Stream stream, std::uint64_t trial) const {
    return SplitMix::at(branch(stream), trial);
  }

  constexpr Key trial_key(std::uint64_t trial) const { return as_trial_key(SplitMix::at(trials_, trial)); }

  constexpr Key place_key(NodeIndex node, const Draw& draw) const {
    const std::uint64_t port = SplitMix::at(places_, std::uint64_t{node} << 32 | draw.port);
    return Key::from(SplitMix::at(port, static_cast<std::uint64_t>(draw.purpose) << 32 | draw.index));
  }

  /// An even factor keeps the multiplier in `random_bits` odd, and so invertible.
  static constexpr Key as_trial_key(std::uint64_t bits) {
    return Key::from(bits & ~(std::uint64_t{1} << 32));
  }

 private:
  constexpr std::uint64_t branch(Stream stream) const {
    return SplitMix::at(root_, static_cast<std::uint64_t>(stream));
  }

  std::uint64_t root_, trials_, places_;
};

}  // namespace elect
