#pragma once

#include <cstddef>

#include "elect/network/formats/csv.hpp"

namespace elect {

/// Where a CSV file has its links.
struct LinkColumns {
  std::size_t from, to;
  CsvRow top;  ///< The table's first row. Anything above it is a title.
  bool top_is_header;
};

/// Goes by the source's `columns`, else by the usual titles, else takes the first two of a table with no
/// header. The rows are the file's first, and there is at least one.
LinkColumns find_link_columns(const Source& source, std::span<const CsvRow> rows);

/// Whether two words are a header such as "source" and "target", in either order.
bool names_usual_link_columns(std::string_view first, std::string_view second);

}  // namespace elect
