#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "elect/io/tables/csv.hpp"
#include "elect/support/words.hpp"

namespace elect {

/// Visits the lines that are neither empty nor comments, until `visit` returns false.
template <class Visit>
void for_each_data_line(std::string_view text, Visit visit) {
  while (!text.empty()) {
    take_while(text, is_blank);
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.empty() || line.starts_with('#') || line.starts_with('%') || line.starts_with("//")) continue;
    if (!visit(line)) return;
  }
}

struct EdgeRow {
  std::string_view from, to;
  std::string_view rest;  ///< Further columns.
};

/// Reads a line that starts with two integers and blanks: the bulk of large files, and never ambiguous.
inline std::optional<EdgeRow> numbered_row(std::string_view line) {
  const std::string_view from = take_while(line, is_digit);
  take_while(line, is_blank);
  const std::string_view to = take_while(line, is_digit);
  if (to.empty() || !(line.empty() || is_blank(line.front()) || line.front() == '#')) return std::nullopt;
  take_while(line, is_blank);
  return EdgeRow{from, to, line.starts_with('#') ? "" : line};
}

/// Finds the names on the lines of an edge list.
class EdgeLineSplitter {
 public:
  EdgeLineSplitter(const Source& source, std::string_view first_line);

  bool splits_at_blanks() const { return separator_ == ' '; }

  /// The first two names, where it is clear which they are.
  EdgeRow link_on(std::string_view line);

  /// Every column, without judging it.
  CsvRow columns_on(std::string_view line) const;

  /// Refuses lines that are each plausible, but show together that spaces do not end the names.
  void require_consistent_lines() const;

 private:
  struct Layout {
    std::string_view text;
    char separator;
    bool before_dictionary = false;
  };

  Layout layout_of(std::string_view line) const;
  void judge_spaced_line(std::string_view line, std::string_view rest, bool has_arrow,
                         bool before_dictionary);
  [[noreturn]] void refuse_unclear_names(std::string_view line) const;
  std::string_view unquoted(std::string_view name, Offset at) const;

  const Source& source_;
  char separator_;  ///< A space stands for tabs too.
  bool has_spaces_between_tabs_ = false;
  std::string_view line_without_tab_, line_with_third_word_, line_without_third_word_;
};

/// Whether a column starts like a name, and unlike a number, a date, a quotation or a missing value.
bool is_word(std::string_view column);

}  // namespace elect
