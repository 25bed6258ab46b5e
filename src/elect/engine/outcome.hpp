#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "elect/engine/faults/history.hpp"
#include "elect/engine/scenario.hpp"
#include "elect/graph/network.hpp"
#include "elect/protocol/protocol.hpp"

namespace elect {

/// What happened in one election.
struct Outcome {
  NodeIndex leader = no_node;  ///< The first node to lead.
  NodeIndex second_leader = no_node;
  Identity leader_identity = 0;
  Port last_port = no_port;  ///< The leader's port to the runner-up, in a fair election.
  NodeIndex followers = 0;
  NodeIndex misinformed = no_node;  ///< A node that follows someone who does not lead.
  NodeIndex complainer = no_node;   ///< A node that could not go on, for the reason in `complaint`.
  const char* complaint = nullptr;
  bool abandoned = false;      ///< See Engine::keep_going.
  std::uint64_t messages = 0;  ///< Without the announcement.
  std::uint64_t announcements = 0;
  double duration = 0;
  double finish_time = 0;
  std::array<std::array<std::uint64_t, max_count_columns>, max_count_phases> counts{};
  std::vector<LoggedReport>
      log;  ///< Under faults, this stands in for the leader, the followers and the times.
  std::vector<std::uint64_t> sent_before_fault;

  std::uint64_t sent() const { return messages + announcements; }

  /// One more than the last phase that has a count.
  unsigned phases() const;
};

/// Why the election failed, unless there was exactly one leader, all knew it and the bound held.
std::optional<std::string> find_failure(const Outcome& outcome, const Scenario& scenario,
                                        std::uint64_t message_bound);

/// Runs the trials of one scenario. Each thread needs its own.
class Engine {
 public:
  virtual ~Engine() = default;

  /// The result is valid until the next call.
  virtual const Outcome& run(std::uint64_t trial) = 0;

  /// If set, a long run asks it now and then, and is abandoned if it returns false.
  std::function<bool()> keep_going;
};

}  // namespace elect
