#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "elect/engine/election.hpp"

namespace elect {

bool belongs_to(NetworkClass wanted, const Network& network, const Shape& shape);

/// "a ring".
std::string_view describe(NetworkClass network_class);

/// "a ring; identities; FIFO links".
std::string describe(const Assumptions& assumes);

/// Each assumption of the algorithm that the election breaks, with the way out.
std::vector<std::string> broken_assumptions(const Election& election);

}  // namespace elect
