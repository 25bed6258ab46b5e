#include "elect/engine/faults/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace elect {

using Kind = Fault::Kind;

Timeline::Timeline(const Network& network, Links links, std::function<double()> lag)
    : network_(network),
      links_(links),
      lag_(links == Links::datagrams ? [] { return 0.0; } : std::move(lag)),
      on_(network.node_count(), true),
      last_wipes_(network.node_count()),
      ends_(2 * std::size_t{network.edge_count()}),
      plan_{.scripts = std::vector<NodeScript>(network.node_count())} {}

std::vector<Port> Timeline::ports_between(NodeIndex node, NodeIndex neighbour) const {
  std::vector<Port> ports;
  for (Port port = 0; port < network_.degree(node); ++port) {
    if (network_.links(node)[port].neighbour == neighbour) ports.push_back(port);
  }
  return ports;
}

std::optional<std::string> Timeline::objection(const Fault& fault) const {
  const auto& nodes = fault.nodes;
  const auto unless = [](bool holds, const char* text) {
    return holds ? std::nullopt : std::optional<std::string>(text);
  };
  if (fault.time == 0 && fault.kind != Kind::down && fault.kind != Kind::partition &&
      fault.kind != Kind::crash)
    return "time 0 says how the network begins, so it takes only down, partition and crash";
  if (fault.is_of_a_link()) {
    const auto ports = ports_between(nodes[0], nodes[1]);
    if (ports.empty()) return "there is no link between these nodes";
    const bool cut = ends_[network_.link_index(nodes[0], ports[0])].cut;
    if (fault.kind == Kind::up)
      return unless(cut, "the link is not down; take it down first, at time 0 if you like");
    return unless(!cut || fault.kind == Kind::repeat, "the link is down already");
  }
  if (fault.kind == Kind::merge) return unless(std::ranges::any_of(ends_, &End::cut), "no link is down");
  if (fault.kind == Kind::boot && nodes.empty())
    return unless(std::ranges::find(on_, false) != on_.end(), "no node is off");
  if (fault.kind == Kind::boot)
    return unless(!on_[nodes[0]], "the node is running; crash it first, at time 0 for a late boot");
  return unless(fault.kind == Kind::partition || nodes.empty() || on_[nodes[0]], "the node is off");
}

void Timeline::add(const Fault& fault) {
  now_ = fault.time;
  plan_.faults.push_back(fault);
  plan_.all_noticed.push_back(std::max(now_, plan_.all_noticed.back()));
  if (fault.is_of_a_link()) {
    for (const Port port : ports_between(fault.nodes[0], fault.nodes[1]))
      change_link(fault.nodes[0], port, fault.kind);
  } else if (fault.kind == Kind::partition || fault.kind == Kind::merge) {
    std::vector<bool> apart(network_.node_count());
    for (const NodeIndex node : fault.nodes) apart[node] = true;
    for (NodeIndex node = 0; node < network_.node_count(); ++node) {
      for (Port port = 0; port < network_.degree(node); ++port) {
        const bool crosses = apart[node] && !apart[network_.links(node)[port].neighbour];
        if (fault.kind == Kind::merge ? end(node, port).cut : crosses) set_cut(node, port, crosses, lag_());
      }
    }
  } else if (!fault.nodes.empty()) {
    change_node(fault.nodes[0], fault.kind);
  } else {
    for (NodeIndex node = 0; node < network_.node_count(); ++node) {
      if (on_[node] != (fault.kind == Kind::boot)) change_node(node, fault.kind);
    }
  }
}

void Timeline::change_link(NodeIndex node, Port port, Kind kind) {
  if (kind == Kind::repeat) {
    const Link link = network_.links(node)[port];
    if (links_ != Links::sessions) {
      update_end(node, port, true, 0);
      return update_end(link.neighbour, link.back, true, lag_());
    }
    tell_end(node, port, FaultNotice::Kind::repeat, 0);
    return tell_end(link.neighbour, link.back, FaultNotice::Kind::repeat, lag_());
  }
  set_cut(node, port, kind != Kind::up, 0);
  if (kind == Kind::flap) set_cut(node, port, false, lag_());
}

void Timeline::change_node(NodeIndex node, Kind kind) {
  if (kind == Kind::crash || kind == Kind::reboot) set_power(node, false);
  if (kind == Kind::boot || kind == Kind::reboot) set_power(node, true);
  if (kind == Kind::reset) {
    wipe(node, FaultNotice::Kind::reset);
    for (Port port = 0; port < network_.degree(node); ++port) {
      const bool works = end(node, port).session != no_session;
      if (links_ != Links::sessions) update_end(node, port, !works, 0);
      if (links_ == Links::sessions && works) tell_end(node, port, FaultNotice::Kind::up, lag_());
    }
  }
  auto& notices = plan_.scripts[node].notices;
  if (kind == Kind::rotate) notices.push_back({now_, FaultNotice::Kind::rotate});
  if (kind == Kind::resign) notices.push_back({now_, FaultNotice::Kind::resign});
  if (kind == Kind::reelect) notices.push_back({now_, FaultNotice::Kind::reelect});
}

void Timeline::set_cut(NodeIndex node, Port port, bool cut, double lag) {
  const Link link = network_.links(node)[port];
  end(node, port).cut = end(link.neighbour, link.back).cut = cut;
  update_link(node, port, lag);
}

void Timeline::set_power(NodeIndex node, bool on) {
  on_[node] = on;
  wipe(node, on ? FaultNotice::Kind::boot : FaultNotice::Kind::crash);
  for (Port port = 0; port < network_.degree(node); ++port) {
    const Link link = network_.links(node)[port];
    if (links_ == Links::sessions || !on) {
      update_link(node, port, lag_());
    } else if (end(node, port).cut || !on_[link.neighbour]) {
      update_end(node, port, true, 0);  // A node that boots takes its links to be up.
    } else {
      end(node, port).session = end(link.neighbour, link.back).session = next_session();
      update_end(link.neighbour, link.back, true, lag_());
    }
  }
}

void Timeline::update_link(NodeIndex node, Port port, double lag) {
  const Link link = network_.links(node)[port];
  const bool works = !end(node, port).cut && on_[node] && on_[link.neighbour];
  const bool changed = works != (end(node, port).session != no_session);
  if (changed)
    end(node, port).session = end(link.neighbour, link.back).session = works ? next_session() : no_session;
  if (links_ != Links::sessions) {
    update_end(node, port, changed, lag);
    update_end(link.neighbour, link.back, changed, lag_());
  } else if (changed) {
    const FaultNotice::Kind kind = works ? FaultNotice::Kind::up : FaultNotice::Kind::down;
    tell_end(node, port, kind, lag);
    tell_end(link.neighbour, link.back, kind, lag_());
  }
}

// Without sessions, an end needs a notice if it is cut or mended, or its protocol wants to hear the news.
void Timeline::update_end(NodeIndex node, Port port, bool changed, double lag) {
  End& own = end(node, port);
  const bool watched = links_ == Links::watched;
  if (!on_[node] || (own.cut == own.told_cut && !(changed && watched))) return;
  if (now_ == 0 && own.cut != own.told_cut) plan_.scripts[node].starts_down.push_back(port);
  own.told_cut = own.cut;
  if (now_ == 0 && !watched) return;
  const bool up = watched ? own.session != no_session : !own.cut;
  add_notice(node, port, up ? FaultNotice::Kind::up : FaultNotice::Kind::down,
             own.cut ? no_session : first_session, now_ == 0 ? 0 : lag);
}

void Timeline::wipe(NodeIndex node, FaultNotice::Kind kind) {
  NodeScript& script = plan_.scripts[node];
  for (Port port = 0; port < network_.degree(node); ++port) end(node, port).told_cut = false;
  if (now_ == 0) {
    script = {.starts_on = false};
    return;
  }
  const auto life =
      std::find_if(script.notices.rbegin(), script.notices.rend(), std::mem_fn(&FaultNotice::wipes)).base();
  script.notices.erase(std::remove_if(life, script.notices.end(),
                                      [&](const FaultNotice& notice) { return notice.time > now_; }),
                       script.notices.end());
  for (Port port = 0; port < network_.degree(node); ++port) end(node, port).last_notice = now_;
  script.notices.push_back({now_, kind, no_port, next_session()});
  last_wipes_[node] = script.notices.size();
}

void Timeline::tell_end(NodeIndex node, Port port, FaultNotice::Kind kind, double lag) {
  if (!on_[node]) return;
  if (now_ == 0) return plan_.scripts[node].starts_down.push_back(port);
  add_notice(node, port, kind, end(node, port).session, lag);
}

void Timeline::add_notice(NodeIndex node, Port port, FaultNotice::Kind kind, LinkSession session,
                          double lag) {
  End& told = end(node, port);
  told.last_notice = std::max(told.last_notice, now_ + lag);
  plan_.scripts[node].notices.push_back(
      {told.last_notice, kind, port, session,
       links_ == Links::watched ? last_wipes_[network_.links(node)[port].neighbour] : 0});
  plan_.all_noticed.back() = std::max(plan_.all_noticed.back(), told.last_notice);
}

FaultPlan Timeline::plan() const {
  FaultPlan plan = plan_;
  for (NodeScript& script : plan.scripts) {
    std::ranges::sort(script.starts_down);
    std::ranges::stable_sort(script.notices, {}, &FaultNotice::time);
  }
  return plan;
}

}  // namespace elect
