#include "elect/engine/check/fair_cycle.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace elect::check {
namespace {

using Edge = StateGraph::Edge;

/// A duty is met by doing it, by setting its timer again, or by reaching a state that does not have it.
bool meets(const StateGraph& graph, const Edge& edge, std::uint32_t duty) {
  return edge.duty == duty || (edge.rare != nullptr && std::ranges::count(edge.rare->cancelled, duty) != 0) ||
         std::ranges::count(graph.edges_of(edge.to), duty, &Edge::duty) == 0;
}

/// The shortest way that ends with a wanted edge. There must be one.
Edges way_to(const StateGraph& graph, const EndComponents& components, StateId start, auto is_wanted) {
  std::unordered_map<StateId, std::pair<StateId, const Edge*>> arrivals{{start, {}}};
  for (std::deque<StateId> frontier{start};; frontier.pop_front()) {
    for (const Edge& edge : graph.edges_of(frontier.front())) {
      if (!components.kept[graph.index(edge)]) continue;
      if (is_wanted(edge)) {
        Edges way{&edge};
        for (StateId at = frontier.front(); at != start; at = arrivals[at].first)
          way.push_back(arrivals[at].second);
        return {way.rbegin(), way.rend()};
      }
      if (arrivals.try_emplace(edge.to, frontier.front(), &edge).second) frontier.push_back(edge.to);
    }
  }
}

}  // namespace

bool can_be_fair(const StateGraph& graph, const EndComponents& components, std::span<const StateId> members) {
  return std::ranges::all_of(graph.edges_of(members[0]), [&](const Edge& owed) {
    return owed.duty == StateGraph::no_duty || std::ranges::any_of(members, [&](StateId state) {
             return std::ranges::any_of(graph.edges_of(state), [&](const Edge& edge) {
               return components.kept[graph.index(edge)] && meets(graph, edge, owed.duty);
             });
           });
  });
}

Edges find_cycle(const StateGraph& graph, const EndComponents& components, StateId start, bool fair) {
  Edges cycle;
  const auto go_on = [&](auto is_wanted) {
    const Edges way = way_to(graph, components, cycle.empty() ? start : cycle.back()->to, is_wanted);
    cycle.insert(cycle.end(), way.begin(), way.end());
  };
  for (const Edge& owed : graph.edges_of(start)) {
    const auto meets_it = [&](const Edge& edge) { return meets(graph, edge, owed.duty); };
    if (fair && owed.duty != StateGraph::no_duty &&
        std::ranges::none_of(cycle, [&](const Edge* edge) { return meets_it(*edge); }))
      go_on(meets_it);
  }
  if (cycle.empty() || cycle.back()->to != start) go_on([&](const Edge& edge) { return edge.to == start; });
  return cycle;
}

}  // namespace elect::check
