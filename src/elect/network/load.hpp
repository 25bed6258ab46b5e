#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "elect/network/network.hpp"

namespace elect {

struct LoadOptions {
  std::string format;  ///< If empty, the file's extension decides.
  bool largest_component = false;
  std::uint64_t network_seed = 1;
  std::string columns;  ///< "A,B": the titles, or positions from 1, of the link ends in a CSV file.
};

struct LoadedNetwork {
  Network network;
  std::vector<std::string> notes;  ///< One line for each kind of thing that was dropped or merged.
};

/// Reads a file, "-" for standard input, or a generator such as "ring:10". The result has at least one node.
LoadedNetwork load_network(const std::string& source, const LoadOptions& options = {});

}  // namespace elect
