#pragma once

#include <string_view>

#include "elect/experiment/election.hpp"

namespace elect {

bool belongs_to(NetworkClass wanted, const Network& network, const Shape& shape);

/// "a ring".
std::string_view describe(NetworkClass network_class);

/// Throws an InputError with the reason and what to use instead, unless the network is of the class.
void require_network(std::string_view algorithm, NetworkClass wanted, const Network& network,
                     const Shape& shape);

/// The assumption about links or initiators that the election's scenario breaks, with the way out.
std::optional<std::string> broken_assumption(const Election& election);

}  // namespace elect
