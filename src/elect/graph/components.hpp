#pragma once

#include <cstdint>
#include <vector>

#include "elect/graph/network.hpp"

namespace elect {

std::uint32_t count_components(const Network& network);

/// For each node, whether it lies in the component with the most nodes. Of equal ones the first counts.
std::vector<bool> in_largest_component(const Network& network);

/// That component alone. Nodes keep their order, ports, names and data.
Network largest_component(const Network& network);

}  // namespace elect
