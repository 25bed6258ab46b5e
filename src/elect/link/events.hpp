// What a link needs from its host, and tells it.
#pragma once

#include <cstdint>

namespace elect::link {

/// On a clock that never goes back. It may start anywhere, and wraps.
using Milliseconds = std::uint32_t;
inline constexpr Milliseconds never = UINT32_MAX;

/// Neighbours may differ in both: a link beats at the faster of their two rates.
struct Timing {
  Milliseconds heartbeat = 100;
  Milliseconds timeout = 500;  ///< Must exceed the heartbeat plus a round trip.
};

/// Why a link went down.
enum class Down : std::uint8_t {
  carrier,    ///< The host said so.
  timeout,    ///< The neighbour fell silent.
  loss,       ///< A message could not be carried. A refusal has said why.
  neighbour,  ///< The other end began anew: it rebooted, or saw one of the above.
};

/// Why a link cannot work.
struct Refusal {
  enum class Cause : std::uint8_t {
    version,       ///< With both wire versions.
    layout,        ///< Another type of identity or number of terms. With the sizes of both hellos.
    own_identity,  ///< The neighbour has this node's identity, or the cable loops back.
    shared_seed,   ///< The neighbour draws the same random numbers.
    settings,      ///< With both values of the first term that differs.
    noise,         ///< Only damaged frames come, as at a wrong baud rate.
    unanswered,    ///< The neighbour is heard, but does not hear this end.
    queue_full,    ///< The host has had no room for a frame for most of a timeout.
    lossy,         ///< Heartbeats come, but a message never does, however often it is sent.
    invalid,       ///< An intact frame held no message of this protocol.
    backlog,       ///< The protocol sent more than the outbox holds.
  };

  Cause cause{};
  std::uint32_t ours = 0;
  std::uint32_t theirs = 0;
  std::uint32_t term = 0;  ///< For `settings`: the index into the host's `terms()`.

  bool operator==(const Refusal&) const = default;
};

}  // namespace elect::link
