#pragma once

#include <vector>

#include "elect/graph/network.hpp"
#include "elect/io/text/source.hpp"

namespace elect {

/// Each node's weight from CSV text. Rows that name no node of the network are ignored.
std::vector<double> read_weight_file(const Source& source, const Network& network);

}  // namespace elect
