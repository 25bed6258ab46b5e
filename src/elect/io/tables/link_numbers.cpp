#include "elect/io/tables/link_numbers.hpp"

#include "elect/support/text.hpp"

namespace elect {

const LinkNumbers::Column& LinkNumbers::column_at(std::size_t index) {
  const std::size_t after_ends = std::max(ends_.from, ends_.to) + 1;
  for (std::size_t next = columns_.size(); next <= index; ++next) {
    // Above an index column, R and pandas print one title too few.
    const bool is_shifted = ends_.rows.size() > 1 && !table_.is_csv() && ends_.from > 0 &&
                            ends_.rows[1].cells.size() == ends_.top().cells.size() + 1;
    std::string title(ends_.has_header ? ends_.top()[next - is_shifted] : "");
    if (title.empty()) title = next == after_ends ? "weight" : fmt::format("column{}", next + 1);
    DecimalMarks marks(table_.separator != ';');
    for (const Row& row : ends_.rows) marks.observe(row[next]);
    columns_.push_back({std::move(title), marks});
  }
  return columns_[index];
}

void LinkNumbers::keep(const Row& row) {
  for (std::size_t index = 0; index < row.cells.size(); ++index) {
    if (index == ends_.from || index == ends_.to || is_word(row[index])) continue;
    const std::optional<double> number = parse_with_either_mark(row[index]);
    if (!number) continue;
    if (const Column& column = column_at(index); !column.marks.is_ambiguous(row[index])) {
      builder_.set_link_number(column.title, *number);
    } else if (!first_unclear_) {
      first_unclear_ = row.at;
    }
  }
  if (row.dictionary.find(':') != npos) keep_dictionary(row.dictionary);
}

// As in {'weight': 2.5, 'delay': np.float64(3.0)}.
void LinkNumbers::keep_dictionary(std::string_view dictionary) {
  for (const std::string_view entry :
       split(dictionary.substr(1, dictionary.find_first_of("{}", 1) - 1), ',')) {
    const std::size_t colon = entry.find(':');
    if (colon == npos || colon < 2 || (entry[0] != '\'' && entry[0] != '"')) continue;
    const std::string_view value =
        entry.substr(entry.find("np.") == colon + 2 ? entry.find('(', colon) + 1 : colon + 1);
    builder_.set_link_property(entry.substr(1, colon - 2), value.substr(0, value.find(')')));
  }
}

void LinkNumbers::note_unclear() const {
  if (!first_unclear_) return;
  builder_.note(fmt::format("left out numbers on links, first on line {}, that may be fractions or thousands",
                            table_.source.line_at(*first_unclear_)));
}

}  // namespace elect
