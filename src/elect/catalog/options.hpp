#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace elect {

/// An election as a user asks for it. The values are those of the command's options.
struct ElectionOptions {
  std::string algorithm;  ///< If empty, the catalogue's first.
  std::string traversal = "auto";
  std::string ids = "random";
  std::string initiators = "all";
  std::string delay;  ///< If empty, the algorithm's default.
  std::string rate = "weight";
  std::string weights;           ///< If empty, all are 1.
  std::string weights_encoding;  ///< If empty, UTF-8.
  std::string faults;            ///< If empty, the network never changes. See `with_faults`.
  bool reorder = false;
  bool as_printed = false;
  std::optional<std::uint64_t> seed;  ///< If empty, a fresh one from the system.
};

}  // namespace elect
