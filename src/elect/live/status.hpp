#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace elect::live {

enum class State : std::uint8_t { electing, leader, follower };

/// What a node knows of the leadership.
struct Status {
  State state = State::electing;
  std::uint64_t epoch = 0;
  std::string leader;         ///< Empty while electing, or if the algorithm names nobody.
  std::uint32_t members = 0;  ///< Of its connected part. 0 while an election is under way.
  std::string reason;         ///< Why nobody may lead, if an election has ended that way or has failed.
  std::uint64_t token = 0;    ///< Of the leader's term, where there are voters.

  bool operator==(const Status&) const = default;
};

struct LinkStatus {
  std::string name;
  std::string address;  ///< Empty for a neighbour that is not listed.
  bool up = false;
};

struct Voting {
  std::vector<std::string> voters;
  bool settled = false;  ///< The last change of the voters is over, so the next may begin.
  std::string trouble;   ///< Why this node does not vote, if so.
};

/// All that an operator may want to know of a node.
struct Overview {
  Status status;
  std::vector<LinkStatus> links;
  std::optional<Voting> voting;
  std::string objection;  ///< Why it does not stand, if so.
};

}  // namespace elect::live
