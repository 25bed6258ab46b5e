#pragma once

#include <vector>

#include "elect/graph/network.hpp"

namespace elect {

struct EdgeOrder {
  std::vector<Edge> edges;
  std::vector<std::uint32_t> link_indices;  ///< Of one end of each edge.
  bool keeps_ports =
      true;  ///< True for any network from a file, but on `ring:3` every edge must precede another.
};

/// Lists the edges so that a reader gives each node the same ports, and a seed the same election.
EdgeOrder edges_in_port_order(const Network& network);

}  // namespace elect
