#pragma once

#include <cstddef>
#include <optional>

#include "elect/graph/network.hpp"
#include "elect/io/tables/csv.hpp"

namespace elect {

/// Where a CSV file keeps its names and weights.
struct WeightColumns {
  std::size_t name = 0, weight = 1;

  struct Header {
    Offset at;
    std::size_t width, filled_width;
  };
  /// Only one with a usual name for the weights. Any other is just a row that names no node.
  std::optional<Header> header;

  /// Whether the row is the header, or a title above it.
  bool is_heading(const CsvRow& row) const;

  /// Whether the row has fields that nothing explains, as when an unquoted decimal comma splits its weight.
  bool is_too_wide(const CsvRow& row) const;
};

/// Judges by the first rows. Throws an InputError if their header is ambiguous.
WeightColumns find_weight_columns(const Source& source, const Network& network);

}  // namespace elect
