#pragma once

#include "elect/protocol/node.hpp"

namespace elect {

/// Hints for drawing a node, from an optional `Look look(auto& node) const`. A hint applies if it has
/// a label, and the labels make the legend.
struct Look {
  struct Territory {
    const char* label = nullptr;
    Identity owner = 0;
  };

  struct Badge {
    const char* label = nullptr;
    double value = 0;
  };

  struct Arrow {
    const char* label = nullptr;
    Port port = no_port;
  };

  Territory territory{};  ///< Nodes with one owner share a colour.
  Badge badge{};          ///< A number beside the node.
  Arrow arrow{};
  const char* faded = nullptr;
  const char* marked = nullptr;
  bool knows_tree = false;  ///< From now on, `announces_on` tells its ports in a spanning tree.
};

constexpr Look look_of(const auto& protocol, auto& node) {
  if constexpr (requires { protocol.look(node); }) {
    return protocol.look(node);
  } else {
    return {};
  }
}

}  // namespace elect
