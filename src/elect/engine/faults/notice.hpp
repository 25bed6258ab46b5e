// Faults as single nodes meet them. No node sees more than its own end of a link.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "elect/engine/faults/fault.hpp"

namespace elect {

/// How a protocol's links fail.
enum class Links : std::uint8_t {
  datagrams,  ///< A message is lost if its link is cut or its receiver is off. Nobody is told.
  watched,    ///< The same, but a node is told when a link or the neighbour behind it comes or goes.
  sessions,   ///< See Assumptions::sessions.
};

/// Numbers the times that a link has been up. What is sent in one session never arrives in another. Without
/// sessions, a link is in its first whenever it is not cut.
using LinkSession = std::uint32_t;
inline constexpr LinkSession no_session = 0;
inline constexpr LinkSession first_session = 1;

struct FaultNotice {
  enum class Kind : std::uint8_t { down, up, repeat, crash, boot, reset, rotate, resign, reelect };

  static constexpr std::array<std::string_view, 9> names{"down",  "up",     "repeat", "crash",  "boot",
                                                         "reset", "rotate", "resign", "reelect"};

  double time = 0;
  Kind kind = Kind::down;
  Port port = no_port;
  LinkSession session = no_session;  ///< The port's from now on; at a crash, the least that can follow.
  std::uint32_t after = 0;           ///< It cannot come until the neighbour is through this many of its own.

  /// The node forgets all but its durable fields.
  bool wipes() const { return kind == Kind::crash || boots(); }
  bool is_of_a_link() const { return kind <= Kind::repeat; }
  bool boots() const { return kind == Kind::boot || kind == Kind::reset; }
};

struct NodeScript {
  bool starts_on = true;
  std::vector<Port> starts_down;     ///< In ascending order.
  std::vector<FaultNotice> notices;  ///< In the order of time.
};

/// All that goes wrong in one run.
struct FaultPlan {
  std::vector<Fault> faults;
  std::vector<NodeScript> scripts;     ///< By node.
  std::vector<double> all_noticed{0};  ///< By k: when the last notice of the first k faults comes.

  std::uint64_t notice_count() const {
    std::uint64_t count = 0;
    for (const NodeScript& script : scripts) count += script.notices.size();
    return count;
  }
};

}  // namespace elect
