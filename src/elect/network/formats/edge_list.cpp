#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "elect/network/formats/link_columns.hpp"
#include "elect/network/formats/readers.hpp"
#include "elect/network/formats/words.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_comment(std::string_view text) {
  return text.starts_with('#') || text.starts_with('%') || text.starts_with("//");
}

struct Row {
  std::string_view from, to;
  std::string_view rest;  ///< Further columns.
};

/// Reads a line that starts with two integers and blanks: the bulk of large files, and never ambiguous.
std::optional<Row> numbered_row(std::string_view line) {
  const std::string_view from = take_while(line, is_digit);
  take_while(line, is_blank);
  const std::string_view to = take_while(line, is_digit);
  if (to.empty() || !(line.empty() || is_blank(line.front()) || line.front() == '#')) return std::nullopt;
  take_while(line, is_blank);
  return Row{from, to, line.starts_with('#') ? "" : line};
}

/// The same for a line of just two words without punctuation that could mean something.
std::optional<Row> worded_row(std::string_view line) {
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
  return Row{from, to, ""};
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

bool is_header(const Row& row) { return names_usual_link_columns(row.from, row.to); }

/// As in "id,source,target".
bool is_header_with_later_ends(const Row& row) {
  const std::string_view third = row.rest.substr(0, row.rest.find_first_of(" \t,;"));
  return same_word(third, "source") || same_word(third, "target");
}

bool opens_another_format(std::string_view line) {
  constexpr std::array<std::string_view, 12> openings{"<?xml",    "<!",        "<html",   "<graphml",
                                                      "{",        "[",         "graph [", "graph {",
                                                      "digraph ", "*vertices", "p edge ", "p sp "};
  return std::ranges::any_of(
      openings, [&](std::string_view opening) { return same_word(line.substr(0, opening.size()), opening); });
}

class EdgeListReader {
 public:
  EdgeListReader(const Source& source, NetworkBuilder& builder) : source_(source), builder_(builder) {}

  void read() {
    source_.for_each_line([&](std::string_view line) {
      take_while(line, is_blank);
      if (!line.empty() && !is_comment(line)) read_line(line);
    });
    link_waiting_rows();
    if (rows_ == 0) return;
    refuse_title();
    refuse_missing_tab();
    refuse_matrix();
    note_doubts();
  }

 private:
  void read_line(std::string_view line) {
    const Offset at = source_.offset_of(line);
    if (rows_ == 0) {
      if (opens_another_format(line)) {
        source_.fail(at, "'{}' does not start an edge list. Name the file's format with --format",
                     excerpt(line));
      }
      separator_ = separator_of_first_row(line);
    }
    const std::optional<Row> numbered = separator_ == ' ' ? numbered_row(line) : std::nullopt;
    const Row row = numbered ? *numbered : named_row(line);
    if (rows_ == 0) {
      if (is_header(row)) {
        builder_.note(fmt::format("skipped the header on line {}", source_.line_at(at)));
        return;
      }
      if (is_header_with_later_ends(row)) {
        source_.fail(at, "source and target must be the first two columns. Move them to the front");
      }
      first_line_ = line;
      first_row_ = row;
    }
    count_row(row, numbered || (decimal_name(row.from) != no_node && decimal_name(row.to) != no_node));
    builder_.expect_node(row.from);
    builder_.expect_node(row.to);
    waiting_rows_.emplace_back(row.from, row.to);
    if (waiting_rows_.size() == batch_size) link_waiting_rows();
  }

  /// Rows wait so that the memory for their names arrives while later rows are parsed.
  void link_waiting_rows() {
    for (const auto& [from_name, to_name] : waiting_rows_) {
      const Offset at = source_.offset_of(from_name);
      const NodeIndex from = builder_.mention_node(from_name, at);
      builder_.link(from, builder_.mention_node(to_name, at), at);
    }
    waiting_rows_.clear();
  }

  Row named_row(std::string_view line) {
    if (const std::optional<Row> row = separator_ == ' ' ? worded_row(line) : std::nullopt) {
      if (line_without_tab_.empty() && line.find('\t') == npos) line_without_tab_ = line;
      return *row;
    }
    const Offset at = source_.offset_of(line);
    std::string_view rest = without_remarks(line);
    // Between tabs, names may have spaces.
    const char separator = separator_ == ' ' && find_separator(rest, '\t') != npos ? '\t' : separator_;
    const std::string_view from = take_field(rest, separator);
    std::string_view to = take_field(rest, separator);
    if (to == "-" || to == "--" || to == "->" || to == "<->") to = take_field(rest, separator);
    if (from.empty() || to.empty()) {
      source_.fail(at,
                   "expected two node names with {} between them, but found '{}'. Start a comment with #; "
                   "for another kind of file use --format",
                   separator_ == ' ' ? "a space or tab" : fmt::format("'{}'", separator_), excerpt(line));
    }
    if (is_doubtful_name(from, to) || is_doubtful_name(to, from)) {
      source_.fail(at,
                   "cannot tell where the names end in '{}'. Write one link on each line, with the same "
                   "separator throughout, and put names with spaces or punctuation in double quotes",
                   excerpt(line));
    }
    if (separator == ' ' && line_without_tab_.empty()) line_without_tab_ = line;
    has_spaces_between_tabs_ |= separator == '\t' && (has_bare_space(from) || has_bare_space(to));
    return {unquoted(from, at), unquoted(to, at), rest};
  }

  /// Catches "a, b" among "c d", the adjacency list "a: b c", and "a b<tab>5".
  static bool is_doubtful_name(std::string_view name, std::string_view other) {
    if (name.ends_with(',') || name.ends_with(';') || (name.ends_with(':') && !name.ends_with("::")))
      return true;
    return has_bare_space(name) && parse_number(other);
  }

  std::string_view unquoted(std::string_view name, Offset at) const {
    if (!name.starts_with('"')) return name;
    if (name.find('"', 1) != name.size() - 1)
      source_.fail(at, "the quotes in {} do not enclose one name", excerpt(name));
    return name.substr(1, name.size() - 2);
  }

  void count_row(const Row& row, bool of_numbers) {
    if (!of_numbers && named_rows_++ == rows_) ++leading_named_rows_;
    rows_with_more_columns_ += !row.rest.empty();
    ++rows_;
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

  void refuse_missing_tab() const {
    if (has_spaces_between_tabs_ && !line_without_tab_.empty()) {
      source_.fail(source_.offset_of(line_without_tab_),
                   "'{}' has no tab, but names on other lines have spaces. Put a tab between its names, or "
                   "start it with #",
                   excerpt(line_without_tab_));
    }
  }

  void refuse_matrix() const {
    std::size_t columns = 2;
    for (std::string_view rest = first_row_.rest; !rest.empty(); ++columns) {
      take_while(rest, is_digit);
      if (take_while(rest, [](char c) { return is_blank(c) || c == ',' || c == ';'; }).empty() &&
          !rest.empty())
        return;
    }
    if (columns > 2 && columns == rows_ && first_row_.from == "0" && builder_.node_count() <= 2) {
      source_.fail(source_.offset_of(first_line_),
                   "this looks like an adjacency matrix. Write one link on each line");
    }
  }

  /// These files may be right as they are read, so a refusal would be wrong.
  void note_doubts() const {
    if (rows_with_more_columns_ > 0) {
      builder_.note("ignored what follows the first two columns on " +
                    counted(rows_with_more_columns_, "line"));
    }
    // A line of counts would have added up to two nodes of its own.
    const NodeIndex claimed_nodes = decimal_name(first_row_.from);
    const bool counts_nodes =
        claimed_nodes <= builder_.node_count() && builder_.node_count() - claimed_nodes <= 2;
    if (rows_ > 2 && counts_nodes && decimal_name(first_row_.to) == rows_ - 1) {
      builder_.note(fmt::format("read '{}' as a link; if it counts the nodes and links, start it with #",
                                excerpt(first_line_)));
    }
  }

  static constexpr std::size_t batch_size = 64;

  const Source& source_;
  NetworkBuilder& builder_;
  char separator_ = ' ';  ///< A space stands for tabs too.
  bool has_spaces_between_tabs_ = false;
  std::string_view first_line_, line_without_tab_;
  Row first_row_;
  std::vector<std::pair<std::string_view, std::string_view>> waiting_rows_;
  std::size_t rows_ = 0, named_rows_ = 0, leading_named_rows_ = 0, rows_with_more_columns_ = 0;
};

}  // namespace

void read_edge_list(const Source& source, NetworkBuilder& builder) { EdgeListReader(source, builder).read(); }

}  // namespace elect
