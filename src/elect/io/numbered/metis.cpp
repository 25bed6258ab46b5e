#include <algorithm>
#include <vector>

#include "elect/io/numbered/line_words.hpp"
#include "elect/io/readers.hpp"

namespace elect {
namespace {

/// After a line of counts, line i lists the neighbours of node i. An empty line is a node without any.
class MetisReader {
 public:
  MetisReader(const Source& source, NetworkBuilder& builder) : source_(source), builder_(builder) {}

  void read() {
    source_.for_each_line([&](std::string_view line) {
      LineWords words(source_, line);
      if (words.line().starts_with('%')) return;
      if (builder_.node_count() < nodes_) return read_node(words);
      if (words.line().empty()) return;
      if (nodes_ > 0)
        source_.fail(words.at(), "there are more lines than the {} that line {} promises",
                     counted(nodes_, "node"), source_.line_at(counts_at_));
      read_counts(words);
    });
    std::ranges::sort(upward_);
    std::ranges::sort(downward_);
    if (upward_.size() != links_ || upward_ != downward_) {
      source_.fail(
          counts_at_,
          "this line promises {}, each listed by both its ends, but lower ends list {} and higher ends {}{}",
          counted(links_, "link"), upward_.size(), downward_.size(),
          upward_.size() == downward_.size() && upward_ != downward_ ? " others" : "");
    }
    // Editors drop the empty lines at the end of a file.
    require_real_size(source_, counts_at_, nodes_, links_);
    while (builder_.node_count() < nodes_)
      builder_.add_node(std::to_string(builder_.node_count() + 1), counts_at_);
  }

 private:
  void read_counts(LineWords& words) {
    counts_at_ = words.at();
    nodes_ = words.take_whole("number of nodes", 1, max_nodes);
    links_ = words.take_whole("number of links", 0, max_edges);
    const std::string_view code = words.take();
    if (code.size() > 3 || code.find_first_not_of("01") != npos)
      source_.fail(counts_at_, "the format code must be up to three digits 0 or 1, not '{}'", excerpt(code));
    const auto has_digit = [&](std::size_t from_last) {
      return code.size() > from_last && code[code.size() - 1 - from_last] == '1';
    };
    has_link_weights_ = has_digit(0);
    has_sizes_ = has_digit(2);
    if (has_digit(1))
      node_weights_ = words.rest().empty() ? 1 : words.take_whole("number of weights", 1, 1000);
  }

  void read_node(LineWords& words) {
    const NodeIndex node = builder_.add_node(std::to_string(builder_.node_count() + 1), words.at());
    if (has_sizes_) builder_.set_number(node, "size", take_number(words));
    for (std::uint64_t i = 1; i <= node_weights_; ++i)
      builder_.set_number(node, i == 1 ? "weight" : fmt::format("weight{}", i), take_number(words));
    while (!words.rest().empty()) {
      const auto neighbour = static_cast<NodeIndex>(words.take_whole("neighbour", 1, nodes_) - 1);
      const double weight = has_link_weights_ ? take_number(words) : 0;
      if (neighbour == node)
        source_.fail(words.at(), "node {} lists itself, which METIS does not allow", node + 1);
      (node < neighbour ? upward_ : downward_).emplace_back(std::minmax(node, neighbour));
      if (node > neighbour) continue;
      builder_.link(node, neighbour, words.at());
      if (has_link_weights_) builder_.set_link_number("weight", weight);
    }
  }

  double take_number(LineWords& words) const {
    const std::optional<double> number = parse_number(words.take());
    if (!number)
      source_.fail(words.at(), "'{}' lacks a weight that the format code promises", excerpt(words.line()));
    return *number;
  }

  const Source& source_;
  NetworkBuilder& builder_;
  Offset counts_at_ = 0;
  std::uint64_t nodes_ = 0, links_ = 0, node_weights_ = 0;
  bool has_sizes_ = false, has_link_weights_ = false;
  std::vector<std::pair<NodeIndex, NodeIndex>> upward_,
      downward_;  ///< As listed by the lower and the higher end.
};

}  // namespace

void read_metis(const Source& source, NetworkBuilder& builder) { MetisReader(source, builder).read(); }

}  // namespace elect
