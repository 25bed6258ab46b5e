#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "elect/network/decimal_name.hpp"
#include "elect/support/large_vector.hpp"

namespace elect {

/// From names to nodes. Large files mostly number their nodes, and a table is much faster than hashing.
class NameIndex {
 public:
  /// Numbers from `table_limit` on are hashed, so that a stray large one costs no memory.
  explicit NameIndex(NodeIndex table_limit) : table_limit_(table_limit) {}

  /// The name's node, to read or assign until the next call. It is no_node for a new name.
  NodeIndex& operator[](std::string_view name) {
    if (const NodeIndex number = decimal_name(name); number < table_limit_) {
      if (number >= by_number_.size()) by_number_.resize(std::size_t{number} + 1, no_node);
      return by_number_[number];
    }
    const auto found = by_text_.find(name);
    return (found != by_text_.end() ? found : by_text_.emplace(name, no_node).first)->second;
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  NodeIndex table_limit_;
  LargeVector<NodeIndex> by_number_;
  boost::unordered_flat_map<std::string, NodeIndex, Hash, std::equal_to<>,
                            LargeAllocator<std::pair<const std::string, NodeIndex>>>
      by_text_;
};

}  // namespace elect
