// A traversal walks one token through the whole network and back to its root. It has
//
//   Port next(node, Visit&, hops, in)   where the token goes after `hops` hops, or `decide`
//   bool is_child(node, const Visit&, port, bool closes_tour)
//                                       the spanning tree that a finished token leaves behind
#pragma once

#include <cstdint>

#include "elect/protocol/node.hpp"

namespace elect {

inline constexpr Port decide = no_port;

/// A node's traversal state, reset whenever a new token claims the node.
struct Visit {
  Port parent = no_port;
  Port cursor = 0;  ///< The traversal's own bookmark.
  ELECT_FIELDS(parent, cursor)

  bool at_root() const { return parent == no_port; }
};

struct PortMarks {
  bool bounced = false;  ///< The token was sent straight back through this port.
  bool child = false;
  ELECT_FIELDS(bounced, child)
};

/// For traversals that pass each node once: the tree is their tour without its closing hop.
struct Tour {
  static Port leave(Visit& visit, Port port) { return visit.cursor = port; }

  static bool is_child(auto& /*node*/, const Visit& visit, Port port, bool closes_tour) {
    return port == visit.cursor && !closes_tour;
  }
};

}  // namespace elect
