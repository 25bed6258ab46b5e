#pragma once

#include <array>
#include <cstdint>

#include "elect/algorithms/lasting/lease.hpp"
#include "elect/live/transport/node_id.hpp"

namespace elect::live {

/// Tells one run of a node from all others.
using RunId = decltype(NodeId::random);

/// What nodes tell each other along with the lease's requests and answers.
struct Remark {
  NodeId from;
  std::uint64_t age = 0;  ///< Milliseconds since it started.

  // In an answer.
  std::uint8_t priority = 0;
  bool stands = false;
  bool is_barred = false;

  // In a request.
  RunId bars{};          ///< The later of two nodes with one name.
  bool settled = false;  ///< A majority has forgotten the former list.

  ELECT_FIELDS(from, age, priority, stands, is_barred, bars, settled)
};

using LiveLease = Lease<RunId, Remark>;

}  // namespace elect::live
