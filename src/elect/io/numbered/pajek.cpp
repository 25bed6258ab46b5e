#include <string>

#include "elect/io/numbered/line_words.hpp"
#include "elect/io/readers.hpp"

namespace elect {
namespace {

class PajekReader {
 public:
  PajekReader(const Source& source, NetworkBuilder& builder) : source_(source), builder_(builder) {}

  void read() {
    source_.for_each_line([&](std::string_view line) {
      LineWords words(source_, line);
      if (words.line().empty() || words.line().starts_with('%')) return;
      if (words.line().starts_with('*')) return start_section(words);
      if (read_line_ == nullptr)
        source_.fail(words.at(), "expected a line like '*Vertices 4', but found '{}'", excerpt(line));
      (this->*read_line_)(words);
    });
    require_whole_matrix(source_.text().size());
    builder_.prefer_labels(NetworkBuilder::always);
  }

 private:
  void start_section(LineWords& words) {
    require_whole_matrix(words.at());
    const std::string name = lower_case(std::string(words.take()));
    if (name == "*network" && nodes_ == 0) return;
    if (name == "*vertices" && nodes_ == 0) {
      nodes_ = words.take_whole("number of vertices", 1, max_nodes);
      if (!words.rest().empty()) first_mode_ = words.take_whole("size of the first mode", 0, nodes_);
      require_real_size(source_, words.at(), nodes_, source_.text().size() / 4);
      add_numbered_nodes(builder_, nodes_);
      read_line_ = &PajekReader::read_vertex;
    } else if (nodes_ > 0 && (name == "*edges" || name == "*arcs")) {
      read_line_ = &PajekReader::read_link;
    } else if (nodes_ > 0 && (name == "*edgeslist" || name == "*arcslist")) {
      read_line_ = &PajekReader::read_neighbours;
    } else if (nodes_ > 0 && name == "*matrix") {
      read_line_ = &PajekReader::read_entries;
      entries_ = 0;
    } else {
      source_.fail(
          words.at(),
          "cannot read '{}' here. Save one network: *Vertices, then *Edges, *Arcs, their lists or *Matrix",
          excerpt(words.line()));
    }
  }

  NodeIndex take_node(LineWords& words) const { return words.take_whole("vertex", 1, nodes_) - 1; }

  std::string_view take_text(LineWords& words) const {
    std::string_view& rest = words.rest();
    if (!rest.starts_with('"')) return words.take();
    const std::size_t closing = rest.find('"', 1);
    if (closing == npos) source_.fail(words.at(), "the quote that opens {} is never closed", excerpt(rest));
    return std::exchange(rest, rest.substr(closing + 1)).substr(1, closing - 1);
  }

  /// What is left of a line has keys with their values, and shapes without any.
  template <class Keep>
  void read_pairs(LineWords& words, Keep keep) const {
    for (std::string_view key; !words.rest().empty();) {
      const std::string_view word = take_text(words);
      if (!key.empty() && parse_number(word)) keep(key, word);
      key = parse_number(word) ? "" : word;
    }
  }

  void read_vertex(LineWords& words) {
    const NodeIndex node = take_node(words);
    builder_.set_property(node, "label", take_text(words), words.at());
    for (const char* axis : {"x", "y", "z"}) {
      if (!parse_number(LineWords(words).take())) break;
      // These place a drawing between 0 and 1, so they are no grid points.
      builder_.set_property(node, fmt::format("drawn_{}", axis), words.take(), words.at());
    }
    read_pairs(words, [&](std::string_view key, std::string_view value) {
      builder_.set_property(node, key, value, words.at());
    });
  }

  void read_link(LineWords& words) {
    const NodeIndex from = take_node(words);
    builder_.link(from, take_node(words), words.at());
    if (parse_number(LineWords(words).take())) builder_.set_link_property("weight", words.take());
    read_pairs(words,
               [&](std::string_view key, std::string_view value) { builder_.set_link_property(key, value); });
  }

  void read_neighbours(LineWords& words) {
    for (const NodeIndex from = take_node(words); !words.rest().empty();)
      builder_.link(from, take_node(words), words.at());
  }

  /// With two modes, the rows are the first mode and the columns the second.
  std::uint64_t matrix_width() const { return nodes_ - first_mode_; }
  std::uint64_t matrix_size() const { return (first_mode_ > 0 ? first_mode_ : nodes_) * matrix_width(); }

  void read_entries(LineWords& words) {
    for (; !words.rest().empty(); ++entries_) {
      const std::optional<double> value = parse_number(words.take());
      if (!value || entries_ == matrix_size()) refuse_matrix(words.at());
      if (*value == 0) continue;
      builder_.link(entries_ / matrix_width(), first_mode_ + entries_ % matrix_width(), words.at());
      builder_.set_link_number("weight", *value);
    }
  }

  void require_whole_matrix(Offset at) const {
    if (read_line_ == &PajekReader::read_entries && entries_ != matrix_size()) refuse_matrix(at);
  }

  [[noreturn]] void refuse_matrix(Offset at) const {
    source_.fail(at, "the *Matrix must be exactly {}", counted(matrix_size(), "number"));
  }

  const Source& source_;
  NetworkBuilder& builder_;
  void (PajekReader::*read_line_)(LineWords&) = nullptr;
  std::uint64_t nodes_ = 0, first_mode_ = 0, entries_ = 0;
};

}  // namespace

void read_pajek(const Source& source, NetworkBuilder& builder) { PajekReader(source, builder).read(); }

}  // namespace elect
