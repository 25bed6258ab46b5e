#pragma once

#include <cstdint>
#include <string>

namespace elect::live {

enum class State : std::uint8_t { electing, leader, follower };

/// What a node knows of the leadership.
struct Status {
  State state = State::electing;
  std::uint64_t epoch = 0;
  std::string leader;         ///< Empty while electing, or if the algorithm names nobody.
  std::uint32_t members = 0;  ///< Of its connected part. 0 while an election is under way.
  std::string reason;         ///< Why nobody may lead, if an election has ended that way or has failed.

  bool operator==(const Status&) const = default;
};

}  // namespace elect::live
