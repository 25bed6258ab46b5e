#include "elect/io/tables/csv.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <optional>

#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

/// The rarest in ordinary text comes first, and wins a tie.
constexpr std::string_view separators = "\t;,";

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  std::size_t quote = text.find('"', opening + 1);
  while (quote != npos && text.substr(quote).starts_with("\"\"")) quote = text.find('"', quote + 2);
  return quote;
}

std::optional<char> take_declared_separator(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::string_view declaration = line.substr(line.starts_with('"') ? 1 : 0);
  constexpr std::string_view key = "sep=";
  if (declaration.size() <= key.size() || !same_word(declaration.substr(0, key.size()), key))
    return std::nullopt;
  text.remove_prefix(line.size());
  return declaration[key.size()];
}

/// Many rows vote, since the first may be a title.
char likeliest_separator(std::string_view text) {
  constexpr int voting_rows = 100;
  std::array<int, separators.size()> votes{}, row_votes{};
  bool starts_field = true;
  int rows = 0;
  for (std::size_t i = 0; i < text.size() && rows < voting_rows; ++i) {
    const char c = text[i];
    const std::size_t candidate = separators.find(c);
    if (c == '"' && starts_field) {
      i = closing_quote(text, i);
      if (i == npos) break;
    } else if (c == '\n') {
      rows += row_votes != decltype(row_votes){};
      row_votes = {};
    } else if (candidate != npos) {
      const bool may_be_decimal =
          c == ',' && i > 0 && i + 1 < text.size() && is_digit(text[i - 1]) && is_digit(text[i + 1]);
      const int vote = std::max(row_votes[candidate], may_be_decimal ? 1 : 2);
      votes[candidate] += vote - std::exchange(row_votes[candidate], vote);
    }
    if (c != ' ') starts_field = c == '\n' || candidate != npos;
  }
  const auto most = std::ranges::max_element(votes);
  return *most == 0 ? ',' : separators[most - votes.begin()];
}

bool is_titled(std::string_view field, std::string_view title) {
  std::string word(field.substr(0, field.find_first_of("([")));
  std::erase_if(word, [](char c) { return is_blank(c) || c == '_' || c == '-' || c == '#' || c == '\n'; });
  return same_word(word, title);
}

}  // namespace

Columns columns_titled(const CsvRow& row, std::initializer_list<std::string_view> titles) {
  Columns columns;
  for (std::size_t column = 0; column < row.fields.size(); ++column) {
    if (std::ranges::any_of(titles, [&](std::string_view title) { return is_titled(row[column], title); }))
      columns.push_back(column);
  }
  return columns;
}

std::size_t first_filled_column(std::span<const CsvRow> rows) {
  std::optional<std::size_t> first;
  for (const CsvRow& row : rows) {
    const std::size_t column =
        std::ranges::find_if_not(row.fields, &std::string_view::empty) - row.fields.begin();
    if (column + 1 < row.filled_width()) first = std::min(column, first.value_or(column));
  }
  return first.value_or(0);
}

std::vector<CsvRow> sample_rows(CsvSplitter& splitter) {
  std::vector<CsvRow> sample;
  for (CsvRow row; sample.size() < sampled_rows && splitter.next(row);) sample.push_back(row);
  return sample;
}

std::size_t CsvRow::filled_width() const {
  std::size_t width = fields.size();
  while (width > 0 && fields[width - 1].empty()) --width;
  return width;
}

CsvSplitter::CsvSplitter(const Source& source) : source_(source), rest_(source.text()) {
  const std::optional<char> declared = take_declared_separator(rest_);
  separator_ = declared ? *declared : likeliest_separator(rest_);
}

bool CsvSplitter::next(CsvRow& row) {
  while (!rest_.empty()) {
    row.at = source_.offset_of(rest_);
    row.fields.clear();
    for (bool more = true; more;) {
      row.fields.push_back(take_field());
      more = rest_.starts_with(separator_);
      if (!rest_.empty()) rest_.remove_prefix(1);
    }
    if (row.filled_width() > 0) return true;
  }
  return false;
}

std::string_view CsvSplitter::take_field() {
  skip_blanks();
  if (rest_.starts_with('"')) return take_quoted_field();
  const char* start = rest_.data();
  if (rest_.starts_with('(')) {
    // NetworkX writes a tuple without quotes, commas and all.
    const std::size_t closing = rest_.find_first_of("()\"\n\t;", 1);
    if (closing != npos && rest_[closing] == ')') rest_.remove_prefix(closing);
  }
  take_while(rest_, [&](char c) { return !ends_field(c); });
  return trim({start, static_cast<std::size_t>(rest_.data() - start)});
}

std::string_view CsvSplitter::take_quoted_field() {
  const std::string_view start = rest_;
  const std::size_t closing = closing_quote(start, 0);
  if (closing == npos) {
    source_.fail(source_.offset_of(start), "the quote that opens {} is never closed", excerpt(start));
  }
  rest_.remove_prefix(closing + 1);
  skip_blanks();
  if (!rest_.empty() && !ends_field(rest_.front())) {
    source_.fail(source_.offset_of(start),
                 "text follows the closing quote in {}. Write a quote inside quotes twice", excerpt(start));
  }
  const std::string_view field = start.substr(1, closing - 1);
  if (field.find('"') == npos) return field;
  return unescaped_.emplace_back(boost::replace_all_copy(std::string(field), "\"\"", "\""));
}

void CsvSplitter::skip_blanks() {
  take_while(rest_, [&](char c) { return is_blank(c) && c != separator_; });
}

}  // namespace elect
