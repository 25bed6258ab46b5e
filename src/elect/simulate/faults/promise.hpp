// What re-election promises, for the simulator and the checker alike. docs/faults.md words it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "elect/protocol/standing.hpp"
#include "elect/simulate/faults/notice.hpp"

namespace elect {

struct Scenario;

using Report = std::variant<Standing<Identity>, Notice>;

/// A node as its reports show it.
struct NodeView {
  Standing<Identity> standing;
  Epoch last_win = 0;
  bool on = true;
  std::vector<bool> up;  ///< By port.

  NodeView() = default;
  NodeView(const NodeScript& script, Port degree);

  void apply(const Report& report);
  bool leads() const { return standing.role == Role::leader; }
};

using Views = std::function<const NodeView&(NodeIndex)>;

/// Running nodes that are joined by links reported up at both ends.
struct Part {
  NodeIndex leader = no_node;
  std::vector<NodeIndex> members;
};

std::vector<Part> find_parts(const Network& network, const Views& views);

/// Whether the running nodes form one part. Once that has been false, or a node has booted, leaders may
/// overlap.
bool is_whole(const Network& network, const Views& views);

/// What is wrong with `leader` leading, in a network that has always been whole, given this `other` node.
std::optional<std::string> find_overlap(const Network& network, const Views& views, NodeIndex leader,
                                        NodeIndex other);

/// What is wrong if the network stays like this: each part must have one leader, known to all its members.
std::optional<std::string> find_unsettled(const Scenario& scenario, const Views& views);

}  // namespace elect
