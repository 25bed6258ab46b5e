#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/erase.hpp>

#include "elect/network/formats/link_columns.hpp"
#include "elect/network/formats/readers.hpp"
#include "elect/network/formats/words.hpp"
#include "elect/support/text.hpp"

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

/// Typing and spreadsheets turn one name into two, as Ann and ann, or 2 and 2.0. Yet both may be meant.
class LookAlikes {
 public:
  LookAlikes(const Source& source, NetworkBuilder& builder)
      : source_(source),
        builder_(builder),
        first_with_look_(std::min<std::uint64_t>(source.text().size(), max_nodes)) {}

  void add_new_name(std::string_view name, Offset at) {
    if (noted_) return;
    NodeIndex& first = first_with_look_[look_of(name)];
    if (first == no_node) {
      first = names_.size();
      names_.push_back(name);
      return;
    }
    noted_ = true;
    builder_.note(fmt::format("'{}' and '{}' on line {} look alike, but are two nodes",
                              excerpt(names_[first]), excerpt(name), source_.line_at(at)));
  }

 private:
  static std::string look_of(std::string_view name) {
    if (name.find_first_not_of("0123456789") == std::string_view::npos) return std::string(name);
    if (const auto number = parse_number(name)) return fmt::format("{}", *number);
    std::string look = boost::to_lower_copy(std::string(name));
    for (const char* unseen : {" ", "\u00A0"}) boost::erase_all(look, unseen);
    if (look.ends_with('.')) look.pop_back();
    return look;
  }

  const Source& source_;
  NetworkBuilder& builder_;
  NameIndex first_with_look_;
  std::vector<std::string_view> names_;
  bool noted_ = false;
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
  for (CsvRow row; splitter.next(row);) {
    // Files that were joined end to end repeat their header.
    const bool is_header = columns.top_is_header && row.fields == columns.top.fields;
    if (row.at < columns.top.at || is_header || is_comment(row)) continue;
    const auto node_in = [&](std::size_t column) {
      const std::string_view name = trim(row[column]);
      if (name.empty()) {
        source.fail(row.at, "column {} has no node name in '{}'. Fill it in, or remove the row", column + 1,
                    excerpt(source.text().substr(row.at)));
      }
      const NodeIndex known = builder.node_count(), node = builder.mention_node(name, row.at);
      if (node == known) look_alikes.add_new_name(name, row.at);
      return node;
    };
    const NodeIndex from = node_in(columns.from), to = node_in(columns.to);
    require_width(source, row, columns);
    builder.link(from, to, row.at);
  }
}

}  // namespace elect
