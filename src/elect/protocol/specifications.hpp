// The usual specifications.
#pragma once

#include <algorithm>

#include "elect/protocol/specification.hpp"

namespace elect {

/// All that a one-shot election is judged by. A runtime can keep it without a view of each node.
struct Census {
  NodeIndex leader = no_node;
  NodeIndex second_leader = no_node;
  NodeIndex turncoat = no_node;
  NodeIndex misinformed = no_node;  ///< A node that follows someone who does not lead.
  NodeIndex running = 0;
  NodeIndex followers = 0;

  static Census of_leaders(const AllNodes& nodes) {
    const auto leaders = nodes.leaders();
    return {leaders.empty() ? no_node : leaders[0], leaders.size() > 1 ? leaders[1] : no_node,
            nodes.turncoat()};
  }

  static Census of(const AllNodes& nodes) {
    Census census = of_leaders(nodes);
    for (NodeIndex node = 0; node < nodes.size(); ++node) {
      const NodeView& view = nodes[node];
      census.running += view.running ? 1 : 0;
      if (!view.follows()) continue;
      ++census.followers;
      const bool names_other = view.names_leader && census.leader != no_node &&
                               view.standing.leader != nodes.identity(census.leader);
      if (names_other || view.changed_leader) census.misinformed = node;
    }
    return census;
  }

  constexpr Breach rivalry() const {
    if (second_leader != no_node) return {"two nodes lead, {node} and {other}", leader, second_leader};
    if (turncoat == no_node) return {};
    return {"node {node} both leads and follows, or steps down, which a one-shot election does not allow",
            turncoat};
  }

  constexpr Breach ignorance() const {
    if (leader == no_node) return {"nobody leads"};
    if (misinformed != no_node) return {"node {node} follows someone who does not lead", misinformed};
    if (running == followers + 1) return {};
    return {.text = "{nodes} never learnt the result", .number = running - 1 - followers};
  }
};

/// The first breach that `find(node)` gives for a running node.
Breach find_wrong_node(const AllNodes& nodes, auto find) {
  for (NodeIndex i = 0, node = nodes.suspect(); i < nodes.size(); ++i, node = (node + 1) % nodes.size()) {
    if (const Breach breach = nodes[node].running ? find(node) : Breach{}) return breach;
  }
  return {};
}

/// What is wrong, unless the node's part has one leader and the node knows it, or has nobody who may lead.
inline Breach find_disagreement(const AllNodes& nodes, NodeIndex node) {
  const NodeView& view = nodes[node];
  const PartView part = nodes.part(node);
  if (part.leaders == 0 && part.candidates != 0) return {"nobody leads the part of node {node}", node};
  if (view.leads() && nodes.weight(node) == 0) return {"node {node} leads, with weight 0", node};
  if (part.leaders > 1) {
    NodeIndex first = no_node;
    for (const NodeIndex leader : nodes.leaders()) {
      if (nodes.part(leader).root != part.root) continue;
      if (first != no_node) return {"two nodes of one part lead, {node} and {other}", first, leader};
      first = leader;
    }
  }
  if (view.standing.role == Role::undecided)
    return part.leaders == 0 ? Breach{} : Breach{"node {node} never learnt the result", node};
  if (part.leaders == 0 || (view.names_leader && view.standing.leader != nodes.identity(part.leader)))
    return {"node {node} follows someone who does not lead", node};
  return {};
}

/// Exactly one node ever leads, and the run ends with all running nodes knowing it. This is the default.
inline constexpr Specification one_shot_election =
    Specification({.name = "",
                   .find_breach = [](const AllNodes& nodes,
                                     const Property&) { return Census::of_leaders(nodes).rivalry(); },
                   .reads = Property::Reads::leaders,
                   .remembers = {.minds = true},
                   .lasting = true}) &&
    Specification({.when = Property::When::at_the_end,
                   .name = "exactly one leader, known to all",
                   .find_breach = [](const AllNodes& nodes, const Property&) {
                     return Census::of(nodes).ignorance();
                   }});

inline bool is_one_shot(const Specification& specification) {
  return std::ranges::equal(specification.properties(), one_shot_election.properties(), {},
                            &Property::find_breach, &Property::find_breach);
}

/// In the end each connected part keeps one leader, which all its members follow.
inline constexpr Specification one_leader_per_part = Property{
    .when = Property::When::eventually_always,
    .name = "each part has exactly one leader, known to all its members",
    .find_breach =
        [](const AllNodes& nodes, const Property&) {
          return find_wrong_node(nodes, [&](NodeIndex node) { return find_disagreement(nodes, node); });
        },
    .reads = Property::Reads::standings};

/// No two nodes ever lead in the same term, not even one after the other.
inline constexpr Specification one_leader_per_term =
    Property{.name = "at most one leader in a term",
             .find_breach = [](const AllNodes& nodes, const Property&) -> Breach {
               for (const NodeIndex leader : nodes.leaders()) {
                 const EpochNumber term = nodes[leader].standing.epoch;
                 for (NodeIndex other = 0; other < nodes.size(); ++other) {
                   if (other != leader && std::ranges::binary_search(nodes.wins(other), term))
                     return {"two nodes lead in term {number}, {node} and {other}", other, leader, term};
                 }
               }
               return {};
             },
             .reads = Property::Reads::leaders,
             .remembers = {.every_win = true}};

/// From any beginning, exactly one node leads from some moment on. It need not stay the same one: leading
/// may stand for holding a token.
inline constexpr Specification stabilisation =
    Property{.when = Property::When::eventually_always,
             .name = "exactly one node leads",
             .find_breach = [](const AllNodes& nodes, const Property&) -> Breach {
               const std::size_t leaders = nodes.leaders().size();
               if (leaders == 0) return {"nobody leads"};
               return leaders == 1 ? Breach{} : Breach{.text = "{nodes} lead", .number = leaders};
             },
             .reads = Property::Reads::leaders};

template <class Protocol>
constexpr bool states_specification() {
  if constexpr (Wrapper<Protocol>) {
    if (states_specification<decltype(Protocol::election)>()) return true;
  }
  return requires { Protocol::specification(); };
}

/// The protocol's `specification()`, or that of the election that it wraps, or the default.
template <class Protocol>
constexpr Specification specification_of() {
  if constexpr (requires { Protocol::specification(); }) {
    return Protocol::specification();
  } else if constexpr (Wrapper<Protocol>) {
    return specification_of<decltype(Protocol::election)>();
  } else {
    return one_shot_election;
  }
}

}  // namespace elect
