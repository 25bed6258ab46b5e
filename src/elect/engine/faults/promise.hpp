// What re-election promises, for the simulator and the checker alike. docs/faults.md words it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "elect/engine/faults/notice.hpp"
#include "elect/protocol/standing.hpp"

namespace elect {

struct Scenario;

using NodeReport = std::variant<Standing<Identity>, FaultNotice>;

/// A node as its reports show it.
struct NodeView {
  Standing<Identity> standing;
  EpochNumber last_win = 0;
  bool on = true;
  std::vector<bool> up;  ///< By port.

  NodeView() = default;
  NodeView(const NodeScript& script, Port degree);

  void apply(const NodeReport& report);
  bool leads() const { return standing.role == Role::leader; }
};

using NodeViews = std::function<const NodeView&(NodeIndex)>;

/// Running nodes that are joined by links reported up at both ends.
struct ConnectedPart {
  NodeIndex leader = no_node;
  std::vector<NodeIndex> members;
};

std::vector<ConnectedPart> find_parts(const Network& network, const NodeViews& views);

/// Whether the running nodes form one part. Once that has been false, or a node has booted, leaders may
/// overlap.
bool is_whole(const Network& network, const NodeViews& views);

/// What is wrong with `leader` leading, in a network that has always been whole, given this `other` node.
std::optional<std::string> find_overlap(const Network& network, const NodeViews& views, NodeIndex leader,
                                        NodeIndex other);

/// What is wrong if the network stays like this: each part must have one leader, known to all its members.
std::optional<std::string> find_unsettled(const Scenario& scenario, const NodeViews& views);

}  // namespace elect
