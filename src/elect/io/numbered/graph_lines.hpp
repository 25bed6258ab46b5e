#pragma once

#include <cstdint>
#include <optional>

#include "elect/io/load.hpp"
#include "elect/io/text/input.hpp"

namespace elect {

/// The graphs of a graph6 or sparse6 file, one at a time, without its headers and empty lines.
class GraphLines {
 public:
  explicit GraphLines(Input& input) : input_(input) {}

  std::optional<GraphLine> next();
  std::uint64_t graphs_read() const { return graphs_; }

 private:
  Input& input_;
  std::uint64_t lines_ = 0, graphs_ = 0;
};

}  // namespace elect
