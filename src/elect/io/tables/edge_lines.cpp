#include "elect/io/tables/edge_lines.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cctype>

#include "elect/io/other_formats.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

/// A fast path for a line of just two words without punctuation that could mean something.
std::optional<EdgeRow> worded_row(std::string_view line) {
  static constexpr auto in_word = [] {
    std::array<bool, 256> table{};
    table.fill(true);
    for (const unsigned char c : std::string_view(" \t\"(#{,;:<")) table[c] = false;
    return table;
  }();
  const auto is_plain = [](unsigned char c) { return in_word[c]; };
  const std::string_view from = take_while(line, is_plain);
  take_while(line, is_blank);
  const std::string_view to = take_while(line, is_plain);
  if (to.empty() || to.front() == '-' || !line.empty()) return std::nullopt;
  return EdgeRow{from, to, ""};
}

/// Where a name ends that opens with a quote, or with a bracket as NetworkX writes tuples. Otherwise `start`.
std::size_t skip_enclosed(std::string_view line, std::size_t start) {
  const bool opens = (line[start] == '"' || line[start] == '(') &&
                     (start == 0 || std::string_view(" \t,;").find(line[start - 1]) != npos);
  return opens ? line.find(line[start] == '"' ? '"' : ')', start + 1) : start;
}

/// The first position outside enclosed names at which `test` holds, or npos.
template <class Test>
std::size_t find_outside_names(std::string_view line, Test test) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (test(i)) return i;
    i = skip_enclosed(line, i);
    if (i == npos) break;
  }
  return npos;
}

std::size_t find_separator(std::string_view line, char separator) {
  return find_outside_names(line, [&](std::size_t i) { return line[i] == separator; });
}

bool has_bare_space(std::string_view name) { return find_separator(name, ' ') != npos; }

std::string_view take_field(std::string_view& line, char separator) {
  const std::string_view field = line.substr(0, find_separator(line, separator));
  line.remove_prefix(std::min(field.size() + 1, line.size()));
  take_while(line, is_blank);
  return trim(field);
}

/// Cuts off a comment, or the attribute dictionary that NetworkX writes.
std::string_view without_remarks(std::string_view line) {
  return trim(line.substr(0, find_outside_names(line, [&](std::size_t i) {
                            return i > 0 && is_blank(line[i - 1]) && (line[i] == '#' || line[i] == '{');
                          })));
}

char separator_of_first_row(std::string_view line) {
  if (numbered_row(line)) return ' ';
  line = without_remarks(line);
  if (find_separator(line, '\t') != npos) return ' ';
  if (find_separator(line, ';') < line.size() - 1) return ';';
  return find_separator(line, ',') < line.size() - 1 ? ',' : ' ';
}

/// Any run of dashes and arrowheads, in ASCII or Unicode.
bool is_arrow(std::string_view field) {
  for (const auto* next = field.begin(); next != field.end();) {
    const char32_t code = boost::locale::utf::utf_traits<char>::decode_valid(next);
    const bool draws = std::u32string_view(U"-=<>\u2212").find(code) != npos ||
                       (code >= 0x2010 && code <= 0x2015) || (code >= 0x2190 && code <= 0x21FF) ||
                       (code >= 0x2794 && code <= 0x27FF);
    if (!draws) return false;
  }
  return !field.empty();
}

/// What is inside "(a, b)" or "(a, b),", as Python prints a link.
std::optional<std::string_view> inside_pair(std::string_view line) {
  if (line.ends_with(',')) line.remove_suffix(1);
  if (!line.starts_with('(') || line.find(')') != line.size() - 1 || line.find(',') == npos)
    return std::nullopt;
  return trim(line.substr(1, line.size() - 2));
}

std::string_view without_apostrophes(std::string_view name) {
  return name.size() > 2 && name.starts_with('\'') && name.ends_with('\'') ? name.substr(1, name.size() - 2)
                                                                           : name;
}

/// Catches "a, b" among "c d", the adjacency list "a: b c", and "a b<tab>5".
bool is_doubtful_name(std::string_view name, std::string_view other) {
  if (name.ends_with(',') || name.ends_with(';') || (name.ends_with(':') && !name.ends_with("::")))
    return true;
  return has_bare_space(name) && parse_number(other);
}

}  // namespace

bool is_word(std::string_view column) {
  if (means_no_number(column) || is_arrow(column)) return false;
  const unsigned char first = column.front();
  return std::isalpha(first) != 0 || first >= 0x80;
}

EdgeLineSplitter::EdgeLineSplitter(const Source& source, std::string_view first_line)
    : source_(source), separator_(separator_of_first_row(first_line)) {}

EdgeLineSplitter::Layout EdgeLineSplitter::layout_of(std::string_view line) const {
  const std::string_view text = without_remarks(line);
  if (const auto pair = inside_pair(text)) return {*pair, ','};
  // Between tabs, names may have spaces.
  return {text, splits_at_blanks() && find_separator(text, '\t') != npos ? '\t' : separator_,
          trim(line.substr(text.size())).starts_with('{')};
}

CsvRow EdgeLineSplitter::columns_on(std::string_view line) const {
  CsvRow row{.at = source_.offset_of(line), .fields = {}};
  auto [rest, separator, before_dictionary] = layout_of(line);
  if (const auto numbered = splits_at_blanks() ? numbered_row(line) : std::nullopt) {
    row.fields = {numbered->from, numbered->to};
    rest = numbered->rest.starts_with('{') ? "" : without_remarks(numbered->rest);
  }
  while (!rest.empty()) {
    const std::string_view field = take_field(rest, separator);
    const bool quoted = field.size() > 1 && field.starts_with('"') && field.ends_with('"');
    if (row.fields.size() != 1 || !is_arrow(field))
      row.fields.push_back(quoted ? field.substr(1, field.size() - 2) : field);
  }
  return row;
}

EdgeRow EdgeLineSplitter::link_on(std::string_view line) {
  if (const std::optional<EdgeRow> row = splits_at_blanks() ? worded_row(line) : std::nullopt) {
    if (line_without_third_word_.empty() && line.find('\t') == npos)
      judge_spaced_line(line, "", false, false);
    return *row;
  }
  const Offset at = source_.offset_of(line);
  auto [rest, separator, before_dictionary] = layout_of(line);
  const std::string_view from = take_field(rest, separator);
  std::string_view to = take_field(rest, separator);
  const bool has_arrow = is_arrow(to);
  if (has_arrow) to = take_field(rest, separator);
  if (from.empty() || to.empty()) {
    source_.fail(at, "expected two node names with {} between them, but found '{}'. {}",
                 splits_at_blanks() ? "a space or tab" : fmt::format("'{}'", separator_), excerpt(line),
                 advice_on_lone_name(source_.text(), line));
  }
  if (is_doubtful_name(from, to) || is_doubtful_name(to, from)) refuse_unclear_names(line);
  if (separator == ' ') judge_spaced_line(line, rest, has_arrow, before_dictionary);
  has_spaces_between_tabs_ |= separator == '\t' && (has_bare_space(from) || has_bare_space(to));
  if (line.starts_with('(') && separator == ',' && splits_at_blanks())
    return {without_apostrophes(from), without_apostrophes(to), rest};
  return {unquoted(from, at), unquoted(to, at), rest};
}

void EdgeLineSplitter::judge_spaced_line(std::string_view line, std::string_view rest, bool has_arrow,
                                         bool before_dictionary) {
  const std::string_view third = take_field(rest, ' ');
  // NetworkX writes nothing between the names and their dictionary.
  if (before_dictionary && !third.empty()) refuse_unclear_names(line);
  if (is_arrow(third) && !rest.empty() && (has_arrow || is_word(rest))) refuse_unclear_names(line);
  if (line_without_tab_.empty()) line_without_tab_ = line;
  const bool is_missing_value = !third.empty() && (means_no_number(third) || is_arrow(third));
  std::string_view& example = is_word(third) ? line_with_third_word_ : line_without_third_word_;
  if (example.empty() && !is_missing_value) example = line;
}

void EdgeLineSplitter::refuse_unclear_names(std::string_view line) const {
  source_.fail(source_.offset_of(line),
               "cannot tell where the names end in '{}'. Write one link on each line, with the same "
               "separator throughout, and put names with spaces or punctuation in double quotes",
               excerpt(line));
}

std::string_view EdgeLineSplitter::unquoted(std::string_view name, Offset at) const {
  if (!name.starts_with('"')) return name;
  if (name.find('"', 1) != name.size() - 1)
    source_.fail(at, "the quotes in {} do not enclose one name", excerpt(name));
  return name.substr(1, name.size() - 2);
}

void EdgeLineSplitter::require_consistent_lines() const {
  if (has_spaces_between_tabs_ && !line_without_tab_.empty()) {
    source_.fail(source_.offset_of(line_without_tab_),
                 "'{}' has no tab, but names on other lines have spaces. Put a tab between its names, or "
                 "start it with #",
                 excerpt(line_without_tab_));
  }

  if (!line_with_third_word_.empty() && !line_without_third_word_.empty()) {
    source_.fail(source_.offset_of(line_with_third_word_),
                 "'{}' has a third word, but line {} has none. Put names with spaces in double quotes, or "
                 "ignore the word with --columns 1,2",
                 excerpt(line_with_third_word_),
                 source_.line_at(source_.offset_of(line_without_third_word_)));
  }
}

}  // namespace elect
