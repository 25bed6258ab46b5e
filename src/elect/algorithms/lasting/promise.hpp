// What re-election promises. docs/faults.md words it.
#pragma once

#include "elect/protocol/specifications.hpp"

namespace elect {

inline Breach find_overlap(const AllNodes& nodes, const Property& /*property*/) {
  const auto leaders = nodes.leaders();
  if (leaders.empty()) return {};
  if (leaders.size() > 1)
    return {"two nodes lead at once, {node} and {other}, though the network never split", leaders[0],
            leaders[1]};
  const auto last_win = [&](NodeIndex node) {
    return nodes.wins(node).empty() ? 0 : nodes.wins(node).back();
  };
  for (NodeIndex other = 0; other < nodes.size(); ++other) {
    if (other == leaders[0] || last_win(other) < last_win(leaders[0])) continue;
    return {"node {node} wins epoch {number} after node {other} won epoch {other_number}", leaders[0], other,
            last_win(leaders[0]), last_win(other)};
  }
  return {};
}

inline Breach find_unsettled(const AllNodes& nodes, const Property& /*property*/) {
  return find_wrong_node(nodes, [&](NodeIndex node) -> Breach {
    if (const Breach breach = find_disagreement(nodes, node)) return breach;
    const PartView part = nodes.part(node);
    const Standing<Identity>& own = nodes[node].standing;
    if (!own.settled || own.epoch != nodes[part.leader != no_node ? part.leader : part.root].standing.epoch)
      return {"node {node} never learnt the result", node};
    if (own.members == part.members) return {};
    return {"node {node} counts {number} members, not {other_number}", node, no_node, own.members,
            part.members};
  });
}

inline constexpr Specification reelection_promise =
    Specification({.when = Property::When::at_the_end,
                   .name = "exactly one leader in each part, known to all",
                   .find_breach = find_unsettled}) &&
    Specification({.name = "no two leaders overlap unless the network splits or a node boots",
                   .find_breach = find_overlap,
                   .reads = Property::Reads::leaders,
                   .remembers = {.last_win = true},
                   .while_whole = true});

}  // namespace elect
