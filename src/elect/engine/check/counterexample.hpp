#pragma once

#include "elect/engine/check/check.hpp"
#include "elect/engine/check/search.hpp"

namespace elect::check {

/// Looks breadth first, without any reduction, for the shortest way to fail, or to run for
/// ever if `found` does. That is the fallback, and comes from a system with these rules.
Counterexample shorten(Model& model, const System::Rules& rules, const Violation& found,
                       const Limits& limits);

}  // namespace elect::check
