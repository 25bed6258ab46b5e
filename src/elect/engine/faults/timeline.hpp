#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "elect/engine/faults/notice.hpp"

namespace elect {

/// Follows a network through its faults, and works out what each node notices and when.
class Timeline {
 public:
  /// `lag()` is how long a node takes to notice something.
  Timeline(const Network& network, Links links, std::function<double()> lag);

  /// Why the fault cannot come next, if so.
  std::optional<std::string> objection(const Fault& fault) const;

  /// Faults come in the order of time, and without objection.
  void add(const Fault& fault);

  FaultPlan plan() const;

 private:
  struct End {
    bool cut = false;
    LinkSession session = first_session;  ///< Of the link as it really is.
    double last_notice = 0;
    bool told_cut = false;  ///< Without sessions.
  };

  End& end(NodeIndex node, Port port) { return ends_[network_.link_index(node, port)]; }
  std::vector<Port> ports_between(NodeIndex node, NodeIndex neighbour) const;
  LinkSession next_session() const { return first_session + plan_.faults.size(); }

  void change_link(NodeIndex node, Port port, Fault::Kind kind);
  void change_node(NodeIndex node, Fault::Kind kind);
  void set_cut(NodeIndex node, Port port, bool cut, double lag);
  void set_power(NodeIndex node, bool on);
  void update_link(NodeIndex node, Port port, double lag);
  void update_end(NodeIndex node, Port port, bool changed, double lag);
  void wipe(NodeIndex node, FaultNotice::Kind kind);
  void tell_end(NodeIndex node, Port port, FaultNotice::Kind kind, double lag);
  void add_notice(NodeIndex node, Port port, FaultNotice::Kind kind, LinkSession session, double lag);

  const Network& network_;
  Links links_;
  std::function<double()> lag_;
  std::vector<bool> on_;
  std::vector<std::uint32_t>
      last_wipes_;  ///< By node: the length of its script up to its last crash or boot.
  std::vector<End> ends_;
  double now_ = 0;
  FaultPlan plan_;
};

}  // namespace elect
