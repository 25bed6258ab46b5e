#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "elect/graph/decimal_name.hpp"
#include "elect/support/large_vector.hpp"

namespace elect {

/// From names to nodes. Large files mostly number their nodes, and a table is much faster than hashing. The
/// hash table for other names is our own because Boost's cannot prefetch, and nearly every look-up misses the
/// cache.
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
    if (3 * filled_slots_ >= 2 * slots_.size()) grow();
    const std::uint32_t hash = hash_of(name);
    Slot& slot = slot_for(name, hash);
    if (slot.hash == vacant) {
      slot = {std::string(name), hash};
      ++filled_slots_;
    }
    return slot.node;
  }

  /// Starts to fetch the memory that a look-up of the name will need. Unless it is inlined, GCC sees no
  /// effect and drops the call.
  [[gnu::always_inline]] void prefetch(std::string_view name) const {
    if (const NodeIndex number = decimal_name(name); number < by_number_.size()) {
      __builtin_prefetch(&by_number_[number]);
    } else {
      const std::size_t home = wrapped(hash_of(name));
      __builtin_prefetch(&slots_[home]);
      __builtin_prefetch(&slots_[wrapped(home + 1)].node);
    }
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  struct Slot {
    std::string name;
    std::uint32_t hash = vacant;
    NodeIndex node = no_node;
  };

  static std::uint32_t hash_of(std::string_view name) {
    return std::hash<std::string_view>()(name) & vacant >> 1;
  }

  std::size_t wrapped(std::size_t place) const { return place & (slots_.size() - 1); }

  Slot& slot_for(std::string_view name, std::uint32_t hash) {
    for (std::size_t place = hash;; ++place) {
      Slot& slot = slots_[wrapped(place)];
      if (slot.hash == vacant || (slot.hash == hash && slot.name == name)) return slot;
    }
  }

  void grow() {
    for (Slot& slot : std::exchange(slots_, LargeVector<Slot>(2 * slots_.size()))) {
      if (slot.hash != vacant) slot_for(slot.name, slot.hash) = std::move(slot);
    }
  }

  NodeIndex table_limit_;
  LargeVector<NodeIndex> by_number_;
  LargeVector<Slot> slots_ = LargeVector<Slot>(4);  ///< A power of two.
  std::size_t filled_slots_ = 0;
};

}  // namespace elect
