#include "elect/io/tables/weight_columns.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "elect/io/tables/decimal_marks.hpp"

namespace elect {
namespace {

Columns weight_candidates(const CsvRow& row) {
  const Columns columns = columns_titled(row, {"weight", "weights", "nodeweight"});
  return columns.empty() ? columns_titled(row, {"w", "value"}) : columns;
}

Columns name_titles(const CsvRow& row) {
  return columns_titled(row, {"name", "node", "id", "nodeid", "nodename", "vertex"});
}

bool has_number(const CsvRow& row) {
  return std::ranges::any_of(
      row.fields, [](std::string_view field) { return parse_with_either_mark(field).has_value(); });
}

/// One usual title is weak evidence: "Weights, May" is a title, and "w,3" gives the weight of a node called
/// w.
std::span<const CsvRow>::iterator find_header(std::span<const CsvRow> rows) {
  const auto with_both_titles = std::ranges::find_if(
      rows, [](const CsvRow& row) { return !name_titles(row).empty() && !weight_candidates(row).empty(); });
  if (with_both_titles != rows.end()) return with_both_titles;
  for (auto row = rows.begin(); rows.end() - row > 1; ++row) {
    const Columns weights = weight_candidates(*row);
    if (!weights.empty() && row->filled_width() > 1 && !has_number(*row) &&
        parse_with_either_mark(row[1][weights.front()]))
      return row;
  }
  return rows.end();
}

bool names_a_node(std::span<const CsvRow> rows, std::size_t column, const Network& network) {
  std::vector<std::string_view> names;
  for (const CsvRow& row : rows) names.push_back(row[column]);
  return std::ranges::any_of(network.find(names), [](NodeIndex node) { return node != no_node; });
}

Columns name_candidates(const CsvRow& header, std::span<const CsvRow> rows, const Network& network) {
  Columns columns = name_titles(header);
  if (columns.empty()) return columns_titled(header, {"label"});
  if (columns.size() > 1) {
    std::erase_if(columns, [&](std::size_t column) { return !names_a_node(rows, column, network); });
  }
  return columns;
}

}  // namespace

bool WeightColumns::is_heading(const CsvRow& row) const {
  return header &&
         (row.at == header->at || (row.at < header->at && (row[name].empty() || row[weight].empty())));
}

bool WeightColumns::is_too_wide(const CsvRow& row) const {
  const bool fits_header = header && row.fields.size() <= header->width;
  return row.filled_width() > (fits_header ? header->filled_width : std::max(name, weight) + 1);
}

WeightColumns find_weight_columns(const Source& source, const Network& network) {
  CsvSplitter splitter(source);
  const std::vector<CsvRow> sample = sample_rows(splitter);
  const std::span<const CsvRow> rows = sample;

  const auto header = find_header(rows);
  if (header == rows.end()) {
    const std::size_t first = first_filled_column(rows);
    return {.name = first, .weight = first + 1};
  }
  const std::span<const CsvRow> body(header + 1, rows.end());
  const Columns weights = weight_candidates(*header);
  Columns names = name_candidates(*header, body, network);
  if (const std::size_t first = first_filled_column(body);
      names.empty() && header->filled_width() == first + 2) {
    if (weights.front() != first) {
      names = {first};
    } else if (!parse_with_either_mark(
                   body.front()[first + 1])) {  // Above two numbers it may yet be a title.
      names = {first + 1};
    }
  }
  if (names.size() != 1 || weights.size() != 1) {
    source.fail(header->at, "the columns are ambiguous. Call exactly one of them '{}'",
                weights.size() != 1 ? "weight" : "name', and no other 'id' or 'node");
  }
  return {names.front(), weights.front(), {{header->at, header->fields.size(), header->filled_width()}}};
}

}  // namespace elect
