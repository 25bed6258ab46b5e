#include "elect/io/other_formats.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "elect/graph/decimal_name.hpp"
#include "elect/io/tables/edge_lines.hpp"
#include "elect/io/tables/link_columns.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

using Rows = std::span<const CsvRow>;
using Names = std::set<std::string_view>;

bool opens_another_format(std::string_view line) {
  constexpr std::array<std::string_view, 10> openings{"<?xml", "<!",      "<html",   "<graphml", "{",
                                                      "[",     "graph [", "graph {", "digraph ", "*vertices"};
  return std::ranges::any_of(
      openings, [&](std::string_view opening) { return same_word(line.substr(0, opening.size()), opening); });
}

bool is_integer(std::string_view field) { return decimal_name(field) != no_node; }

Names names_in(Rows rows, std::size_t column) {
  Names names;
  for (const CsvRow& row : rows) names.insert(row[column]);
  return names;
}

bool overlap(const Names& left, const Names& right) {
  return std::ranges::any_of(left, [&](std::string_view name) { return right.contains(name); });
}

void refuse_dimacs(const Source& source, Rows rows) {
  const auto top = std::ranges::find_if(rows, [](const CsvRow& row) { return row[0] != "c"; });
  if (top == rows.end()) return;
  const CsvRow& row = *top;
  const bool states_problem =
      row[0] == "p" && is_word(row[1]) && is_integer(row[2]) && is_integer(row[3]) &&
      (row[1] == "edge" || row[1] == "col" || row[1] == "sp" || row[1] == "max" || row[1] == "tw");
  const bool lists_edges = rows.size() > 1 && std::ranges::all_of(top, rows.end(), [](const CsvRow& edge) {
                             return edge[0] == "e" && is_integer(edge[1]) && is_integer(edge[2]);
                           });
  if (states_problem || lists_edges) {
    source.fail(
        row.at,
        "this looks like DIMACS. Keep only the lines of links, and choose their ends with --columns 2,3");
  }
}

/// As in "a to b", or Cytoscape's "a pp b".
bool has_relation_in_middle(Rows rows) {
  const Names first = names_in(rows, 0), middle = names_in(rows, 1), third = names_in(rows, 2);
  if (rows.size() < 2 || third.contains("") || !std::ranges::all_of(middle, is_word) ||
      overlap(middle, first))
    return false;
  const bool constant = middle.size() == 1, ends_in_words = std::ranges::all_of(third, is_word);
  if (overlap(third, first)) return constant || ends_in_words;
  return constant && ends_in_words && first.size() < rows.size();
}

/// Each node has one row, and either its neighbours list it in turn, or the rows' lengths vary.
bool is_adjacency_list(Rows rows) {
  std::map<std::string_view, Names> listed;
  std::set<std::size_t> widths;
  for (const CsvRow& row : rows) {
    if (row.fields.empty() || !listed.try_emplace(row[0], row.fields.begin() + 1, row.fields.end()).second)
      return false;
    widths.insert(row.fields.size());
  }
  if (*widths.rbegin() < 3) return false;
  const Names second = names_in(rows, 1);
  std::size_t returned = 0;
  bool mutual = true, all_nodes = true, all_integers = true;
  for (const CsvRow& row : rows) {
    for (std::size_t column = 1; column < row.fields.size(); ++column) {
      const auto neighbour = listed.find(row[column]);
      const bool has_row = neighbour != listed.end();
      mutual &= !has_row || (row[column] != row[0] && neighbour->second.contains(row[0]));
      returned += has_row && column > 1;
      all_nodes &= has_row || second.contains(row[column]);
      all_integers &= is_integer(row[column]);
    }
  }
  if (mutual && 2 * returned >= rows.size() && rows.size() > 2) return true;
  return (widths.size() > 1 && all_nodes) || (widths.size() > 2 && all_integers);
}

bool is_graph6(std::string_view line) {
  if (line.starts_with(">>graph6<<") || line.starts_with(">>sparse6<<")) return true;
  const bool sparse = line.starts_with(':');
  if (!std::ranges::all_of(line.substr(sparse ? 1 : 0), [](char c) { return c >= '?' && c <= '~'; }))
    return false;
  const std::size_t nodes = line.front() - '?';
  return sparse || line.front() == '~' || line.size() == 1 + (nodes * (nodes - 1) / 2 + 5) / 6;
}

bool is_drawn_in_one_character(std::string_view text) {
  std::string_view ink;
  for (std::size_t i = 0; (i = text.find_first_not_of("#. \n", i)) != std::string_view::npos;
       i += ink.size()) {
    if (ink.empty()) {
      std::string_view after = text.substr(i + 1);
      ink = text.substr(i, 1 + take_while(after, [](unsigned char c) { return (c & 0xC0) == 0x80; }).size());
    }
    if (!text.substr(i).starts_with(ink)) return false;
  }
  return true;
}

}  // namespace

void refuse_other_opening(const Source& source, std::string_view first_line) {
  const Offset at = source.offset_of(first_line);
  const std::string_view comments = source.text().substr(0, at);
  std::string_view banner = comments;
  if (!take_while(banner, [](char c) { return c == '%'; }).empty()) {
    take_while(banner, is_blank);
    const std::string_view kind = take_while(banner, [](char c) { return !is_blank(c) && c != '\n'; });
    if (same_word(kind, "MatrixMarket")) source.fail(0, "this is a Matrix Market banner. Use --format mtx");
    if (kind == "bip") {
      source.fail(
          0,
          "KONECT's 'bip' numbers each column from 1, so one number is two nodes. Put a letter before "
          "the numbers of one column, and remove this line");
    }
  }
  if (const Offset stamp = comments.find("\n# GMT ");
      stamp != std::string_view::npos && stamp == comments.find('\n')) {
    source.fail(stamp + 1, "NetworkX starts an adjacency list like this. Save the graph with write_edgelist");
  }
  if (opens_another_format(first_line)) {
    source.fail(at, "'{}' does not start an edge list. Name the file's format with --format",
                excerpt(first_line));
  }
}

void refuse_other_layout(const Source& source, Rows rows) {
  if (rows.empty()) return;
  refuse_dimacs(source, rows);
  refuse_matrix(source, rows, 0);
  const CsvRow& top = rows.front();
  if (has_relation_in_middle(rows)) {
    source.fail(top.at,
                "'{}' seems to stand between the names, not to be one. Choose the ends with --columns 1,3, "
                "or with --columns 1,2 if it is a node",
                excerpt(top[1]));
  }
  if (is_adjacency_list(rows)) {
    const CsvRow& wide = *std::ranges::find_if(rows, [](const CsvRow& row) { return row.fields.size() > 2; });
    source.fail(wide.at,
                "'{}' is a third name, as in an adjacency list{}. Write one link on each line, or ignore "
                "further columns with --columns 1,2",
                excerpt(wide[2]), is_word(wide[2]) ? " or where a name with spaces lacks double quotes" : "");
  }
}

std::string_view advice_on_lone_name(std::string_view text, std::string_view line) {
  if (is_drawn_in_one_character(text)) return "For a drawing use --format grid";
  if (text.starts_with(line) && is_graph6(line)) return "For graph6 or sparse6 use --format graph6";
  return "Start a comment with #; for another kind of file use --format";
}

}  // namespace elect
