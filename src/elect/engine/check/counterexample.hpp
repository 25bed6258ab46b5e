#pragma once

#include "elect/engine/check/check.hpp"
#include "elect/engine/check/search.hpp"

namespace elect::check {

/// Looks breadth first, without any reduction, for the shortest way to fail, or to run for
/// ever if `found` does. That is the fallback. Empty if there is none, and a limit ends the search.
std::optional<Counterexample> shorten(const System& system, const Violation& found, const Limits& limits);

}  // namespace elect::check
