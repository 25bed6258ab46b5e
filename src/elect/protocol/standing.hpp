#pragma once

#include <cstdint>

#include "elect/protocol/protocol.hpp"

namespace elect {

/// Numbers the elections of a network that changes.
using EpochNumber = std::uint64_t;

/// What a node knows of the leadership, where that can change. It says so with `node.report`.
template <class Id>
struct Standing {
  Role role = Role::undecided;  ///< A leader stays one while an election is under way.
  bool settled = false;         ///< The epoch's election is over. If the role is undecided, nobody may lead.
  std::uint32_t members = 0;    ///< Of its connected part, once settled.
  EpochNumber epoch = 0;
  Id leader{};  ///< Unless the role is undecided.

  bool operator==(const Standing&) const = default;
};

}  // namespace elect
