#pragma once

#include "elect/experiment/trials.hpp"
#include "elect/report/plot/panel.hpp"

namespace elect {

/// Wins against fair shares: a map on the grid, otherwise by name or, for many nodes, by position.
/// At least one trial must have succeeded.
Panel wins_panel(const Election& election, const TrialsResult& result);

}  // namespace elect
