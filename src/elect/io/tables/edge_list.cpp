#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "elect/io/other_formats.hpp"
#include "elect/io/readers.hpp"
#include "elect/io/tables/edge_lines.hpp"
#include "elect/io/tables/link_columns.hpp"
#include "elect/io/tables/link_doubts.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

/// As "u v", or "gene1 gene2" and "userA userB". These could be nodes too.
bool could_be_titles(std::string_view from, std::string_view to) {
  if ((same_word(from, "u") && same_word(to, "v")) || (from == "i" && to == "j")) return true;
  const std::size_t stem = from.size() - 1;
  return from.size() > 3 && to.size() == from.size() && is_word(from) && !is_digit(from[stem - 1]) &&
         to.starts_with(from.substr(0, stem)) &&
         ((from.back() == '1' && to.back() == '2') || (from.back() == 'A' && to.back() == 'B'));
}

class EdgeListReader {
 public:
  EdgeListReader(const Source& source, NetworkBuilder& builder, std::string_view first_line)
      : source_(source),
        builder_(builder),
        splitter_(source, first_line),
        look_alikes_(source, builder),
        first_line_(first_line) {}

  void read() {
    const std::vector<CsvRow> sample = sample_lines();
    const std::optional<LinkColumns> named = find_named_columns(source_, sample);
    std::span<const CsvRow> rows = sample;
    Offset start = 0;
    if (named && named->top_is_header) {
      while (!rows.empty() && rows.front().at <= named->top.at) rows = rows.subspan(1);
      refuse_row_names(named->top, rows);
      start = rows.empty() ? source_.text().size() : rows.front().at;
      builder_.note(fmt::format("skipped the header on line {}", source_.line_at(named->top.at)));
    }
    links_text_ = source_.text().substr(start);
    if (!source_.columns.empty() || (named && std::max(named->from, named->to) > 1))
      return read_columns(*named);
    if (!named) {
      // What is wrong with the first line itself says more than a guess at the layout.
      if (rows.front().fields.size() > 2 && !numbered_row(first_line_)) splitter_.link_on(first_line_);
      refuse_other_layout(source_, rows);
    }
    for_each_data_line(links_text_, [&](std::string_view line) {
      read_line(line);
      return true;
    });
    link_waiting_rows();
    if (rows_ == 0) return;
    if (!named) {
      refuse_title();
      doubt_header(rows);
    }
    splitter_.require_consistent_lines();
    note_further_columns(rows.front());
    note_line_of_counts(builder_, first_row_.from, first_row_.to, rows_);
  }

 private:
  std::vector<CsvRow> sample_lines() const {
    std::vector<CsvRow> sample;
    for_each_data_line(source_.text(), [&](std::string_view line) {
      sample.push_back(splitter_.columns_on(line));
      return sample.size() < sampled_rows;
    });
    return sample;
  }

  /// R's write.table starts each row with a name that has no title, which shifts the columns.
  void refuse_row_names(const CsvRow& header, std::span<const CsvRow> rows) const {
    const bool by_position = !source_.columns.empty() && is_digit(source_.columns.front());
    if (by_position || rows.empty()) return;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const bool quoted = source_.text()[header.at] == '"' && source_.text()[rows[i].at] == '"';
      if (rows[i].fields.size() != header.fields.size() + 1 || !(quoted || decimal_name(rows[i][0]) == i + 1))
        return;
    }
    source_.fail(header.at,
                 "the rows have one column more than this header, as when R writes row names. Choose "
                 "the ends by position, as in --columns 2,3");
  }

  void read_columns(const LinkColumns& columns) {
    std::size_t width = columns.top_is_header ? columns.top.fields.size() : 0;
    for_each_data_line(links_text_, [&](std::string_view line) {
      const CsvRow row = splitter_.columns_on(line);
      const auto node_in = [&](std::size_t column) {
        if (row[column].empty())
          source_.fail(row.at, "column {} has no node name in '{}'", column + 1, excerpt(line));
        return look_alikes_.mention(row[column], row.at);
      };
      if (rows_++ == 0) width = std::max(width, row.fields.size());
      // Past the first two columns, a name with a space shifts the ends.
      if (std::max(columns.from, columns.to) > 1 && row.fields.size() > width) {
        source_.fail(row.at,
                     "'{}' has more columns than the first link. Write one link on each line, and put names "
                     "with spaces in double quotes",
                     excerpt(line));
      }
      const NodeIndex from = node_in(columns.from);
      builder_.link(from, node_in(columns.to), row.at);
      return true;
    });
  }

  void read_line(std::string_view line) {
    const std::optional<EdgeRow> numbered = splitter_.splits_at_blanks() ? numbered_row(line) : std::nullopt;
    const EdgeRow row = numbered ? *numbered : splitter_.link_on(line);
    if (rows_ == 0) {
      first_line_ = line;
      first_row_ = row;
    }
    if (!numbered && (decimal_name(row.from) == no_node || decimal_name(row.to) == no_node)) {
      if (named_rows_ == 0) compare_names_above(line);
      if (named_rows_++ == rows_) ++leading_named_rows_;
    }
    rows_with_more_columns_ += !row.rest.empty();
    ++rows_;
    builder_.expect_node(row.from);
    builder_.expect_node(row.to);
    waiting_rows_.emplace_back(row.from, row.to);
    if (waiting_rows_.size() == NetworkBuilder::rows_ahead) link_waiting_rows();
  }

  /// Integers cannot look alike, so a list pays for comparing only from its first other name.
  void compare_names_above(std::string_view line) {
    link_waiting_rows();
    for_each_data_line(links_text_.substr(0, line.data() - links_text_.data()),
                       [&](std::string_view earlier) {
                         const CsvRow row = splitter_.columns_on(earlier);
                         for (const std::size_t column : {0, 1}) look_alikes_.add(row[column], row.at);
                         return true;
                       });
  }

  /// Rows wait so that the memory for their names arrives while later rows are parsed.
  void link_waiting_rows() {
    for (const auto& [from_name, to_name] : waiting_rows_) {
      const Offset at = source_.offset_of(from_name);
      if (named_rows_ == 0) {
        const NodeIndex from = builder_.mention_node(from_name, at);
        builder_.link(from, builder_.mention_node(to_name, at), at);
        continue;
      }
      const NodeIndex from = look_alikes_.mention(from_name, at), to = look_alikes_.mention(to_name, at);
      builder_.link(from, to, at);
      links_at_first_two_nodes_ += std::min(from, to) < 2;
    }
    waiting_rows_.clear();
  }

  /// Words that occur only above a list of numbers are hardly nodes.
  void refuse_title() const {
    const bool title_words =
        decimal_name(first_row_.from) == no_node && decimal_name(first_row_.to) == no_node;
    if (title_words && named_rows_ == leading_named_rows_ && rows_ > 2 * named_rows_) {
      source_.fail(
          source_.offset_of(first_line_),
          "'{}' looks like a title or header, since the links below join numbers. Start it with #, or if it "
          "is a link, move it down",
          excerpt(first_line_));
    }
  }

  /// A header read as a link would be a part of the network all by itself.
  void doubt_header(std::span<const CsvRow> rows) const {
    if (rows_ == 1 || links_at_first_two_nodes_ != 1 || !is_word(first_row_.from) ||
        !is_word(first_row_.to) || first_row_.from == first_row_.to)
      return;
    if (has_word_above_numbers(rows) || could_be_titles(first_row_.from, first_row_.to)) {
      source_.fail(source_.offset_of(first_line_),
                   "'{}' looks like a header. Start it with #, or if it is a link, move it down",
                   excerpt(first_line_));
    }
    builder_.note(fmt::format(
        "read '{}' as a link, though neither name occurs again; if it is a header, start it with #",
        excerpt(first_line_)));
  }

  void note_further_columns(const CsvRow& first) const {
    if (rows_with_more_columns_ == 0) return;
    std::string note =
        "ignored what follows the first two columns on " + counted(rows_with_more_columns_, "line");
    if (first.fields.size() > 2) {
      note += fmt::format(", so '{}' links '{}' and '{}'; --columns chooses others", excerpt(first_line_),
                          excerpt(first_row_.from), excerpt(first_row_.to));
    }
    builder_.note(std::move(note));
  }

  const Source& source_;
  NetworkBuilder& builder_;
  EdgeLineSplitter splitter_;
  LookAlikes look_alikes_;
  std::string_view links_text_;  ///< All that is below any header.
  std::string_view first_line_;
  EdgeRow first_row_;
  std::vector<std::pair<std::string_view, std::string_view>> waiting_rows_;
  std::size_t rows_ = 0, named_rows_ = 0, leading_named_rows_ = 0, rows_with_more_columns_ = 0;
  std::size_t links_at_first_two_nodes_ = 0;  ///< Counted from the first named row.
};

}  // namespace

void read_edge_list(const Source& source, NetworkBuilder& builder) {
  for_each_data_line(source.text(), [&](std::string_view first_line) {
    refuse_other_opening(source, first_line);
    EdgeListReader(source, builder, first_line).read();
    return false;
  });
}

}  // namespace elect
