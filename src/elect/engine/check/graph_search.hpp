#pragma once

#include "elect/engine/check/search.hpp"

namespace elect::check {

/// Explores every state, breadth first and without reduction, and keeps the steps between them. So it can
/// judge endless runs: one is wrong only if a schedule can keep it going whatever chance does and, where runs
/// need not end, only if that schedule is fair and all is not well for ever.
SearchResult search_graph(const System& system, const Limits& limits);

}  // namespace elect::check
