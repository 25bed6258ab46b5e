#pragma once

#include <tuple>

/// Lists all data members of a state or message, once. Everything that stores, sends or shows the
/// value works from this list.
#define ELECT_FIELDS(...)                                   \
  static constexpr const char* field_names = #__VA_ARGS__;  \
  constexpr auto fields() { return std::tie(__VA_ARGS__); } \
  constexpr auto fields() const { return std::tie(__VA_ARGS__); }

namespace elect {

/// Stands in for a part that a protocol does not need.
struct Nothing {
  ELECT_FIELDS()
};

}  // namespace elect
