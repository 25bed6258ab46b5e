#pragma once

#include <algorithm>
#include <string_view>

#include "elect/graph/network.hpp"

namespace elect {

/// The number that prints as `name`, or no_node. "007" is another name than "7", so it has none.
inline NodeIndex decimal_name(std::string_view name) {
  // By hand, since std::from_chars took a quarter of the time to load a list of links.
  constexpr std::size_t most_digits = 10;
  if (name.empty() || name.size() > most_digits || (name.size() > 1 && name[0] == '0')) return no_node;
  std::uint64_t number = 0;
  for (const char digit : name) {
    if (digit < '0' || digit > '9') return no_node;
    number = 10 * number + (digit - '0');
  }
  return std::min<std::uint64_t>(number, no_node);
}

}  // namespace elect
