#pragma once

#include <cstdint>

#include "elect/graph/network.hpp"

namespace elect {

/// The enclosed areas of a network on the grid, other than complete unit cells.
std::uint32_t count_holes(const Network& network, std::uint32_t components);

}  // namespace elect
