#pragma once

#include <vector>

#include "elect/network/formats/source.hpp"
#include "elect/network/network.hpp"

namespace elect {

/// Each node's weight from CSV text. Rows that name no node of the network are ignored.
std::vector<double> read_weight_file(const Source& source, const Network& network);

}  // namespace elect
