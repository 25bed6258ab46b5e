#pragma once

#include <algorithm>

#include "elect/live/options.hpp"

namespace elect::live {

/// For a node that was given no timeout. A short lease is of no use unless a dead leader is missed as soon.
inline void fit_timeout_to_lease(NodeOptions& node, bool keep_heartbeat) {
  if (!node.lease) return;
  if (!keep_heartbeat) node.heartbeat = std::clamp(*node.lease / 4, Duration(1), node.heartbeat);
  node.timeout = std::min(node.timeout, std::max(*node.lease, 2 * node.heartbeat));
}

}  // namespace elect::live
