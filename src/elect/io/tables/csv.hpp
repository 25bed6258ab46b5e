#pragma once

#include <deque>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "elect/io/text/source.hpp"

namespace elect {

struct CsvRow {
  Offset at = 0;
  std::vector<std::string_view> fields;  ///< Without their quotes, or the blanks outside those.

  /// Empty past the row's end, since some programs leave out trailing fields.
  std::string_view operator[](std::size_t column) const {
    return column < fields.size() ? fields[column] : std::string_view();
  }

  /// The number of columns up to the last that is not empty.
  std::size_t filled_width() const;
};

/// Splits RFC 4180 text. The separator is the one on Excel's "sep=" line, or else whichever of tab, semicolon
/// and comma splits most of the first rows.
class CsvSplitter {
 public:
  explicit CsvSplitter(const Source& source);

  char separator() const { return separator_; }

  /// Reads the next row that is not empty, if any. Its fields live as long as the splitter and the source.
  bool next(CsvRow& row);

 private:
  std::string_view take_field();
  std::string_view take_quoted_field();
  void skip_blanks();
  bool ends_field(char c) const { return c == separator_ || c == '\n'; }

  const Source& source_;
  std::string_view rest_;
  char separator_;
  std::deque<std::string> unescaped_;  ///< Fields with doubled quotes cannot be views into the source.
};

/// Enough to hold any title and header.
inline constexpr std::size_t sampled_rows = 100;

std::vector<CsvRow> sample_rows(CsvSplitter& splitter);

using Columns = std::vector<std::size_t>;

/// Ignores case, punctuation and units, so that "Node ID" is "nodeid", and "Weight (kg)" is "weight".
Columns columns_titled(const CsvRow& row, std::initializer_list<std::string_view> titles);

/// A table in a spreadsheet need not start in the first column.
std::size_t first_filled_column(std::span<const CsvRow> rows);

}  // namespace elect
