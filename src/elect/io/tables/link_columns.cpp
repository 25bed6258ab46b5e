#include "elect/io/tables/link_columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "elect/graph/decimal_name.hpp"
#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

using Rows = std::span<const CsvRow>;
using Titles = std::array<std::string_view, 2>;

/// The likeliest come first, since "from" and "to" beside "source" and "target" are dates.
constexpr Titles usual_titles[] = {
    {"source", "target"}, {"source", "destination"},
    {"source", "dest"},   {"src", "dst"},
    {"src", "dest"},      {"src", "tgt"},
    {"src", "trg"},       {"node1", "node2"},
    {"nodea", "nodeb"},   {"vertex1", "vertex2"},
    {"id1", "id2"},       {"origin", "destination"},
    {"parent", "child"},  {"from", "to"},
};

Columns usual_columns(const CsvRow& row, std::string_view title) {
  for (const std::string_view ending : {"", "id", "node", "nodeid", "name"}) {
    Columns columns = columns_titled(row, {fmt::format("{}{}", title, ending)});
    if (!columns.empty()) return columns;
  }
  return {};
}

Columns requested_columns(const CsvRow& row, std::string_view title) {
  Columns exact, in_any_case;
  for (std::size_t column = 0; column < row.fields.size(); ++column) {
    if (row[column] == title) exact.push_back(column);
    if (same_word(row[column], title)) in_any_case.push_back(column);
  }
  return exact.empty() ? in_any_case : exact;
}

bool is_number(std::string_view field) { return parse_number(field).has_value(); }

std::string quoted(const CsvRow& row) {
  return fmt::format("'{}'", excerpt(fmt::to_string(fmt::join(row.fields, ","))));
}

/// pandas leaves the title of its index empty, and numbers the columns that have none.
bool starts_data_frame(Rows table) {
  return table.size() > 1 && table[0][0].empty() && !table[1][0].empty() && numbers_its_columns(table[0], 1);
}

class LinkColumnFinder {
 public:
  LinkColumnFinder(const Source& source, Rows rows, bool is_csv)
      : source_(source), rows_(rows), is_csv_(is_csv) {}

  LinkColumns find() const {
    if (!source_.columns.empty()) return requested();
    if (const auto columns = under_usual_titles()) {
      refuse_links_above(*columns);
      return *columns;
    }
    const std::size_t first = first_filled_column(rows_);
    const Rows table = table_in(first, first + 1);
    refuse_matrix(source_, table, first);
    if (has_word_above_numbers(table) || starts_apart(table, first, first + 1)) {
      source_.fail(
          table.front().at,
          "{} looks like a header, but names no source and target. Choose two columns with --columns "
          "A,B; if it is a link, put a row of titles with source and target above it",
          quoted(table.front()));
    }
    return {first, first + 1, table.front(), false};
  }

  std::optional<LinkColumns> find_named() const {
    return source_.columns.empty() ? under_usual_titles() : requested();
  }

 private:
  LinkColumns requested() const {
    const std::vector<std::string_view> names = split(source_.columns, ',');
    if (names.size() != 2 || names[0].empty() || names[1].empty() || names[0] == names[1]) {
      throw InputError(
          "{}: --columns takes two different titles or positions, such as From,To or 2,3, not '{}'",
          source_.name(), source_.columns);
    }
    const NodeIndex from = decimal_name(names[0]), to = decimal_name(names[1]);
    if (from != no_node && to != no_node) {
      if (from == 0 || to == 0) throw InputError("{}: --columns counts from 1, not 0", source_.name());
      return at_positions(from - 1, to - 1);
    }
    if (const auto columns = under_titles({names[0], names[1]}, requested_columns)) return *columns;
    const CsvRow& widest = *std::ranges::max_element(rows_, {}, &CsvRow::filled_width);
    source_.fail(widest.at, "no header has both '{}' and '{}'; this row has {}. Correct --columns", names[0],
                 names[1], quoted(widest));
  }

  LinkColumns at_positions(std::size_t from, std::size_t to) const {
    if (const auto usual = under_usual_titles()) return {from, to, usual->top, true};
    const Rows table = table_in(from, to);
    const bool has_header = has_word_above_numbers(table) || starts_data_frame(table);
    if (!has_header && is_csv_ && starts_apart(table, from, to)) {
      source_.fail(table.front().at,
                   "cannot tell whether {} is a header or a link. Give --columns the columns' titles, after "
                   "adding a row of them if there is none",
                   quoted(table.front()));
    }
    return {from, to, table.front(), has_header};
  }

  std::optional<LinkColumns> under_usual_titles() const {
    for (const Titles& titles : usual_titles) {
      if (auto columns = under_titles(titles, usual_columns)) return columns;
    }
    return std::nullopt;
  }

  std::optional<LinkColumns> under_titles(Titles titles,
                                          Columns (*match)(const CsvRow&, std::string_view)) const {
    for (const CsvRow& row : rows_) {
      const Columns from = match(row, titles[0]), to = match(row, titles[1]);
      if (from.empty() || to.empty()) continue;
      if (from.size() > 1 || to.size() > 1 || from == to) {
        source_.fail(row.at, "the titles in {} are ambiguous. Rename a column", quoted(row));
      }
      return LinkColumns{from.front(), to.front(), row, true};
    }
    return std::nullopt;
  }

  /// The rows from the first that fills both columns.
  Rows table_in(std::size_t from, std::size_t to) const {
    const auto top = std::ranges::find_if(rows_, [&](const CsvRow& row) {
      // An empty corner is kept, since it starts a labelled matrix or a data frame.
      return !row[to].empty() && (!row[from].empty() || row.filled_width() > to + 1) &&
             !row[0].starts_with("# ");
    });
    if (top == rows_.end()) {
      source_.fail(rows_.front().at, "expected node names in columns {} and {}, but found {}. {}", from + 1,
                   to + 1, quoted(rows_.front()),
                   is_csv_
                       ? "Separate columns by commas, semicolons or tabs; for spaces use --format edgelist"
                       : "Correct --columns");
    }
    return {top, rows_.end()};
  }

  /// A header read as a link would be a part of the network all by itself.
  bool starts_apart(Rows table, std::size_t from, std::size_t to) const {
    const CsvRow& top = table.front();
    if (table.size() == 1 || (is_number(top[from]) && is_number(top[to]))) return false;
    return !are_linked_below({from, to, top, false}, {top[from], top[to]});
  }

  bool are_linked_below(const LinkColumns& columns, const std::set<std::string_view>& names) const {
    CsvSplitter splitter(source_);
    for (CsvRow row; splitter.next(row);) {
      if (row.at <= columns.top.at || row.fields == columns.top.fields) continue;
      if (names.contains(row[columns.from]) || names.contains(row[columns.to])) return true;
    }
    return false;
  }

  /// Sorting a sheet can move its header down among the links.
  void refuse_links_above(const LinkColumns& columns) const {
    std::set<std::string_view> names;
    for (const CsvRow& row : rows_) {
      const bool fills_table = row.filled_width() >= columns.top.filled_width() && !row[columns.from].empty();
      if (row.at < columns.top.at && fills_table) names.insert({row[columns.from], row[columns.to]});
    }
    if (!names.empty() && are_linked_below(columns, names)) {
      source_.fail(columns.top.at, "the header {} has links above it. Move it to the top",
                   quoted(columns.top));
    }
  }

  const Source& source_;
  Rows rows_;
  bool is_csv_;
};

}  // namespace

LinkColumns find_link_columns(const Source& source, std::span<const CsvRow> rows) {
  return LinkColumnFinder(source, rows, true).find();
}

std::optional<LinkColumns> find_named_columns(const Source& source, Rows rows) {
  // In a list of links, a later "from to" is just a link.
  return LinkColumnFinder(source, source.columns.empty() ? rows.first(1) : rows, false).find_named();
}

bool has_word_above_numbers(Rows table) {
  const CsvRow& top = table.front();
  if (table.size() == 1 || std::ranges::any_of(top.fields, is_number)) return false;
  for (std::size_t column = 0; column < top.fields.size(); ++column) {
    const auto holds_number = [&](const CsvRow& row) { return is_number(row[column]); };
    if (!means_no_number(top[column]) && std::ranges::all_of(table.subspan(1), holds_number)) return true;
  }
  return false;
}

bool numbers_its_columns(const CsvRow& row, std::size_t first) {
  for (std::size_t column = first; column < row.fields.size(); ++column) {
    if (decimal_name(row[column]) != column - first) return false;
  }
  return true;
}

void refuse_matrix(const Source& source, Rows table, std::size_t first) {
  const std::size_t width = std::max(table.front().filled_width(), first) - first;
  if (width < 3 || table.size() < 2) return;
  // Of a large matrix only the first rows are at hand, less any title.
  const bool square = table.size() == width || (table.size() < width && 2 * table.size() > sampled_rows);
  bool zero_diagonal = square, only_bits = square || width > 3;
  for (std::size_t i = 0; i < table.size(); ++i) {
    zero_diagonal &= parse_number(table[i][first + i]) == 0.0;
    for (std::size_t j = first; only_bits && j < first + width; ++j) {
      const std::optional<double> entry = parse_number(table[i][j]);
      only_bits = entry == 0.0 || entry == 1.0;
    }
  }
  if (zero_diagonal || only_bits) {
    source.fail(table.front().at, "this looks like an adjacency matrix. Write one link in each row");
  }
}

}  // namespace elect
