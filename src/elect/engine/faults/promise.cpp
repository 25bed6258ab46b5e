#include "elect/engine/faults/promise.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "elect/engine/scenario.hpp"

namespace elect {
namespace {

std::optional<std::string> find_unsettled(const Scenario& scenario, const NodeViews& views,
                                          const ConnectedPart& part) {
  const auto name = [&](NodeIndex node) { return scenario.network->describe(node); };
  const bool may_lead =
      std::ranges::any_of(part.members, [&](NodeIndex node) { return scenario.weight(node) > 0; });
  if (part.leader == no_node && may_lead)
    return fmt::format("nobody leads the part of node {}", name(part.members[0]));
  if (part.leader != no_node && scenario.weight(part.leader) == 0)
    return fmt::format("node {} leads, with weight 0", name(part.leader));
  const Standing<Identity>& first = views(may_lead ? part.leader : part.members[0]).standing;
  for (const NodeIndex node : part.members) {
    const Standing<Identity>& own = views(node).standing;
    if (own.role == Role::leader && node != part.leader)
      return fmt::format("two nodes of one part lead, {} and {}", name(node), name(part.leader));
    if (!own.settled || own.epoch != first.epoch || (own.role == Role::undecided) == may_lead)
      return fmt::format("node {} never learnt the result", name(node));
    if (own.leader != first.leader)
      return fmt::format("node {} follows someone who does not lead", name(node));
    if (own.members != part.members.size())
      return fmt::format("node {} counts {} members, not {}", name(node), own.members, part.members.size());
  }
  return std::nullopt;
}

}  // namespace

NodeView::NodeView(const NodeScript& script, Port degree) : on(script.starts_on), up(degree, on) {
  for (const Port port : script.starts_down) up[port] = false;
}

void NodeView::apply(const NodeReport& report) {
  if (const auto* told = std::get_if<Standing<Identity>>(&report)) {
    standing = *told;
    if (leads() && standing.settled) last_win = standing.epoch;
    return;
  }
  const auto& notice = std::get<FaultNotice>(report);
  if (notice.wipes()) {
    standing = {};
    on = notice.boots();
    up.assign(up.size(), false);
  }
  if (notice.kind == FaultNotice::Kind::down || notice.kind == FaultNotice::Kind::up)
    up[notice.port] = notice.kind == FaultNotice::Kind::up;
}

std::vector<ConnectedPart> find_parts(const Network& network, const NodeViews& views) {
  std::vector<ConnectedPart> parts;
  std::vector<bool> found(network.node_count());
  for (NodeIndex first = 0; first < network.node_count(); ++first) {
    if (found[first] || !views(first).on) continue;
    found[first] = true;
    ConnectedPart& part = parts.emplace_back(ConnectedPart{.members = {first}});
    for (std::size_t next = 0; next < part.members.size(); ++next) {
      const NodeIndex node = part.members[next];
      const NodeView& view = views(node);
      if (view.leads()) part.leader = node;
      for (Port port = 0; port < network.degree(node); ++port) {
        const auto [neighbour, back] = network.links(node)[port];
        if (found[neighbour] || !view.up[port] || !views(neighbour).up[back]) continue;
        found[neighbour] = true;
        part.members.push_back(neighbour);
      }
    }
  }
  return parts;
}

bool is_whole(const Network& network, const NodeViews& views) {
  return find_parts(network, views).size() <= 1;
}

std::optional<std::string> find_overlap(const Network& network, const NodeViews& views, NodeIndex leader,
                                        NodeIndex other) {
  if (other == leader) return std::nullopt;
  if (views(other).leads()) {
    return fmt::format("two nodes lead at once, {} and {}, though the network never split",
                       network.describe(other), network.describe(leader));
  }
  if (views(other).last_win < views(leader).last_win) return std::nullopt;
  return fmt::format("node {} wins epoch {} after node {} won epoch {}", network.describe(leader),
                     views(leader).last_win, network.describe(other), views(other).last_win);
}

std::optional<std::string> find_unsettled(const Scenario& scenario, const NodeViews& views) {
  for (const ConnectedPart& part : find_parts(*scenario.network, views)) {
    if (auto failure = find_unsettled(scenario, views, part)) return failure;
  }
  return std::nullopt;
}

}  // namespace elect
