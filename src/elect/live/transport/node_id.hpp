#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <string>

#include "elect/live/options.hpp"
#include "elect/protocol/fields.hpp"

namespace elect::live {

/// Padded with zeros.
struct Name {
  std::array<std::uint8_t, max_name_bytes> bytes{};
  ELECT_FIELDS(bytes)

  static Name of(std::string_view text) {
    Name name;
    std::ranges::copy(text.substr(0, max_name_bytes), name.bytes.begin());
    return name;
  }

  std::string text() const { return {bytes.begin(), std::ranges::find(bytes, 0)}; }
  auto operator<=>(const Name&) const = default;
};

/// Drawn anew at each start. It includes the name, so that the announcement tells who leads.
struct NodeId {
  std::array<std::uint64_t, 2> random{};
  Name name;
  ELECT_FIELDS(random, name)

  auto operator<=>(const NodeId&) const = default;
};

template <class Value>
Value system_random() {
  Value value;
  fill_from_system_randomness(std::as_writable_bytes(std::span(&value, 1)));
  return value;
}

}  // namespace elect::live
