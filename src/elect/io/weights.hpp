#pragma once

#include <string>
#include <vector>

#include "elect/graph/network.hpp"

namespace elect {

/// Each node's weight from `source`: "degree", a node attribute, or a CSV file of name and weight.
/// Throws an InputError that names the node if a weight is negative, missing, repeated, infinite or no
/// number.
std::vector<double> load_weights(const std::string& source, const Network& network,
                                 const std::string& encoding = "");

}  // namespace elect
