#pragma once

#include <cstddef>
#include <optional>

#include "elect/io/tables/csv.hpp"

namespace elect {

/// Where a table has its links.
struct LinkColumns {
  std::size_t from, to;
  CsvRow top;  ///< The table's first row. Anything above it is a title.
  bool top_is_header;
};

/// Goes by the source's `columns`, else by the usual titles, else takes the first two of a table with no
/// header. The rows are the file's first, and there is at least one.
LinkColumns find_link_columns(const Source& source, std::span<const CsvRow> rows);

/// For an edge list: the columns that the source's `columns` or usual titles in the first row name, if any.
std::optional<LinkColumns> find_named_columns(const Source& source, std::span<const CsvRow> rows);

/// Whether the first row has no number, and tops a column of them.
bool has_word_above_numbers(std::span<const CsvRow> table);

/// Whether the row reads 0, 1, 2, ... from column `first`.
bool numbers_its_columns(const CsvRow& row, std::size_t first);

/// Refuses an adjacency matrix that starts in column `first`.
void refuse_matrix(const Source& source, std::span<const CsvRow> table, std::size_t first);

}  // namespace elect
