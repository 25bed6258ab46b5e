#pragma once

#include <limits>
#include <type_traits>

namespace elect {

/// A member of a protocol's `Settings` that users set with `--param NAME=VALUE`. It reads as its value, and
/// takes its name from the ELECT_FIELDS list of the settings.
template <class Value>
  requires std::is_arithmetic_v<Value>
struct Parameter {
  Value value{};
  const char* help = "";
  Value least = std::numeric_limits<Value>::lowest();
  Value most = std::numeric_limits<Value>::max();

  constexpr operator Value() const { return value; }
};

}  // namespace elect
