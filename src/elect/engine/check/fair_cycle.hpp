#pragma once

#include <optional>
#include <vector>

#include "elect/engine/check/state_graph.hpp"

namespace elect::check {

using Edges = std::vector<const StateGraph::Edge*>;

/// Whether a fair schedule can stay in the end component: no duty is there throughout and yet never done.
bool can_be_fair(const StateGraph& graph, const EndComponents& components, std::span<const StateId> members);

/// A way from the state and back, within its end component. If `fair`, it neglects no duty.
Edges find_cycle(const StateGraph& graph, const EndComponents& components, StateId start, bool fair);

}  // namespace elect::check
