#pragma once

#include <functional>
#include <vector>

#include "elect/engine/faults/notice.hpp"

namespace elect::check {

/// Visits every way to pick up to `most` faults of these kinds, fewest first, with every order in which
/// each node can notice them. When they happen is left to the search. `visit` returns whether to go on.
void for_each_placement(const Network& network, Links links, unsigned most,
                        const std::vector<Fault::Kind>& kinds,
                        const std::function<bool(const FaultPlan&)>& visit);

}  // namespace elect::check
