// How the lease of a daemon that has died is released, by a process that has none of its connections.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "elect/live/options.hpp"

namespace elect::live {

/// All that it takes to give the node's neighbours the note. It holds the keys.
std::string write_will(const NodeOptions& options, const std::vector<std::uint8_t>& note);

/// Returns when each neighbour has it or cannot be reached. Throws an InputError if it is no will.
void carry_out_will(const std::string& will);

}  // namespace elect::live
