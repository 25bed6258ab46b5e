#include "elect/io/readers.hpp"
#include "elect/io/tables/link_columns.hpp"
#include "elect/io/tables/link_doubts.hpp"
#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

/// An unquoted separator in a name shifts the columns, and an adjacency list has no fixed width.
void require_width(const Source& source, const CsvRow& row, const LinkColumns& columns) {
  const std::size_t width = columns.top.fields.size();
  if (row.filled_width() <= width &&
      (columns.top_is_header || row.fields.size() >= columns.top.filled_width()))
    return;
  source.fail(
      row.at,
      "this row has {}, but line {} has {}. Write one link in each row, and put double quotes around a "
      "value that holds the separator",
      counted(row.filled_width(), "column"), source.line_at(columns.top.at), width);
}

bool is_comment(const CsvRow& row) { return row.filled_width() == 1 && row[0].starts_with('#'); }

struct NamedLink {
  std::string_view from, to;
  Offset at;
};

}  // namespace

void read_csv_links(const Source& source, NetworkBuilder& builder) {
  CsvSplitter sampler(source);
  const std::vector<CsvRow> sample = sample_rows(sampler);
  if (sample.empty()) return;
  const LinkColumns columns = find_link_columns(source, sample);
  if (sample.front().at < columns.top.at) {
    builder.note(fmt::format("skipped the title above line {}", source.line_at(columns.top.at)));
  }
  if (!columns.top_is_header && source.columns.empty() && columns.top.filled_width() > columns.to + 1) {
    builder.note(
        fmt::format("found no header, so took columns {} and {} as the links; --columns chooses others",
                    columns.from + 1, columns.to + 1));
  }
  CsvSplitter splitter(source);
  LookAlikes look_alikes(source, builder);
  std::size_t links = 0, links_at_first_node = 0;
  // As in an edge list, links wait so that the memory for their names arrives while later rows are split.
  std::vector<NamedLink> waiting;
  const auto link_waiting = [&] {
    for (const NamedLink& link : waiting) {
      const NodeIndex from = look_alikes.mention(link.from, link.at),
                      to = look_alikes.mention(link.to, link.at);
      builder.link(from, to, link.at);
      links_at_first_node += from == 0 || to == 0;
    }
    waiting.clear();
  };
  for (CsvRow row; splitter.next(row);) {
    // Files that were joined end to end repeat their header.
    const bool is_header = columns.top_is_header && row.fields == columns.top.fields;
    if (row.at < columns.top.at || is_header || is_comment(row)) continue;
    const auto name_in = [&](std::size_t column) {
      const std::string_view name = trim(row[column]);
      if (name.empty()) {
        source.fail(row.at, "column {} has no node name in '{}'. Fill it in, or remove the row", column + 1,
                    excerpt(source.text().substr(row.at)));
      }
      builder.expect_node(name);
      return name;
    };
    waiting.push_back({name_in(columns.from), name_in(columns.to), row.at});
    require_width(source, row, columns);
    ++links;
    if (waiting.size() == NetworkBuilder::rows_ahead) link_waiting();
  }
  link_waiting();
  if (columns.top_is_header) return;
  note_line_of_counts(builder, columns.top[columns.from], columns.top[columns.to], links);
  if (links > 1 && links_at_first_node == 1 && numbers_its_columns(columns.top, 0)) {
    builder.note(
        "read the first row as a link from 0 to 1; if it is the header that pandas writes, remove it");
  }
}

}  // namespace elect
