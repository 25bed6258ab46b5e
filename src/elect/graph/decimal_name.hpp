#pragma once

#include <charconv>
#include <string_view>

#include "elect/graph/network.hpp"

namespace elect {

/// The number that prints as `name`, or no_node. "007" is another name than "7", so it has none.
inline NodeIndex decimal_name(std::string_view name) {
  if (name.size() > 1 && name.front() == '0') return no_node;
  NodeIndex number = 0;
  const auto [stop, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  return error == std::errc{} && stop == name.data() + name.size() ? number : no_node;
}

}  // namespace elect
