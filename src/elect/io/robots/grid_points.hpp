#pragma once

#include <span>
#include <string>
#include <vector>

#include "elect/graph/network.hpp"

namespace elect {

/// The points given by integer attributes x and y, or none. If integers do not fit the grid, a note says why.
std::vector<GridPoint> grid_points(const NodeData& data, std::span<const Edge> edges,
                                   std::vector<std::string>& notes);

}  // namespace elect
