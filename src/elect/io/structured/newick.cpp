#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "elect/io/readers.hpp"
#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

constexpr auto is_space = [](char c) { return is_blank(c) || c == '\n'; };
constexpr auto is_label_byte = [](char c) {
  return !is_space(c) && c != '(' && c != ')' && c != '[' && c != ']' && c != ':' && c != ';' && c != ',';
};

struct Clade {
  NodeIndex parent;
  bool is_inner;
  Offset at;
  std::string label;
  std::optional<double> length;
};

/// Walks by parent links, so that depth costs no stack.
class NewickParser {
 public:
  explicit NewickParser(const Source& source) : source_(source), rest_(source.text()) {}

  /// Parents come before their children.
  std::vector<Clade> parse() && {
    skip_filler();
    if (rest_.empty()) return {};
    if (same_word(rest_.substr(0, 6), "#nexus"))
      fail(here(), "this is a NEXUS file", "Export the tree as Newick");
    NodeIndex open = no_node;
    do {
      while (take('(')) open = add_clade(open, true);
      read_label_and_length(add_clade(open, false));
      for (; open != no_node && take(')'); open = clades_[open].parent) read_label_and_length(open);
    } while (open != no_node && take(','));
    if (open != no_node) fail_inside(open);
    require_end();
    return std::move(clades_);
  }

 private:
  Offset here() const { return source_.offset_of(rest_); }

  /// A tree is usually one long line, so messages give the column too.
  [[noreturn]] void fail(Offset at, std::string_view cause, std::string_view fix) const {
    const std::string_view before = source_.text().substr(0, at);
    const auto starts_character = [](char c) { return (c & 0xC0) != 0x80; };
    const auto column = 1 + std::ranges::count_if(before.substr(before.rfind('\n') + 1), starts_character);
    source_.fail(at, "{} at column {}. {}", cause, column, fix);
  }

  void skip_filler() {
    for (take_while(rest_, is_space); rest_.starts_with('['); take_while(rest_, is_space)) {
      const Offset start = here();
      std::size_t depth = 0;
      take_while(rest_, [&](char c) { return (depth += (c == '[') - (c == ']')) > 0; });
      if (rest_.empty()) fail(start, "an unclosed comment opens", "Add a ]");
      rest_.remove_prefix(1);
    }
  }

  bool take(char c) {
    skip_filler();
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  NodeIndex add_clade(NodeIndex parent, bool is_inner) {
    if (clades_.size() == max_nodes)
      source_.fail(here(), "the network is past the limit of {}", counted(max_nodes, "node"));
    clades_.push_back({parent, is_inner, here() - is_inner});
    return clades_.size() - 1;
  }

  /// Programs that wrap lines at a fixed width break labels and numbers.
  std::string take_wrapped_word() {
    std::string word(take_while(rest_, is_label_byte));
    while (rest_.size() > 1 && rest_[0] == '\n' && is_label_byte(rest_[1])) {
      rest_.remove_prefix(1);
      word += take_while(rest_, is_label_byte);
    }
    return word;
  }

  std::string take_label() {
    skip_filler();
    if (!rest_.starts_with('\'') && !rest_.starts_with('"')) return take_wrapped_word();
    const Offset start = here();
    const char quote = rest_.front();
    std::string label;
    while (true) {
      rest_.remove_prefix(1);
      label += take_while(rest_, [&](char c) { return c != quote; });
      if (rest_.empty()) fail(start, "an unclosed quote opens", "Write a quote inside quotes twice");
      rest_.remove_prefix(1);
      if (!rest_.starts_with(quote)) break;
      label += quote;
    }
    std::erase(label, '\n');
    return label;
  }

  void read_label_and_length(NodeIndex clade) {
    clades_[clade].label = take_label();
    if (!take(':')) return;
    skip_filler();
    const Offset start = here();
    const std::string length = take_wrapped_word();
    clades_[clade].length = parse_number(length);
    // Extended Newick may add a support and an inheritance probability.
    for (int more = 0; more < 2 && clades_[clade].label.find('#') != npos && take(':'); ++more)
      take_wrapped_word();
    if (!clades_[clade].length && !means_no_number(length)) {
      fail(start, fmt::format("the branch length '{}' is not a number", excerpt(length)),
           "Check for a missing comma, and put a label with a colon in single quotes");
    }
  }

  [[noreturn]] void fail_inside(NodeIndex open) const {
    if (rest_.empty() || rest_.starts_with(';'))
      fail(clades_[open].at, "an unclosed ( opens", "Add a ), or check whether the file is cut off");
    fail(here(),
         rest_.starts_with('(') || is_label_byte(rest_.front()) ? "missing comma between two subtrees"
                                                                : fmt::format("stray '{}'", rest_.front()),
         "Separate subtrees by commas, and put a label with spaces or punctuation in single quotes");
  }

  void require_end() {
    const bool has_semicolon = take(';');
    skip_filler();
    // Without its semicolon, only a closed bracket shows that this was a whole tree.
    if (rest_.empty() && (has_semicolon || clades_.front().is_inner)) return;
    if (has_semicolon)
      fail(here(), "a second tree or other text starts", "Save each tree in a file of its own");
    fail(here(), fmt::format("expected the ; that ends the tree, but found '{}'", excerpt(rest_)),
         "Check that the brackets pair up, and put any title in [ ]");
  }

  const Source& source_;
  std::string_view rest_;
  std::vector<Clade> clades_;
};

/// As in 95, or IQ-TREE's 80.5/95.
std::optional<double> support_of(const Clade& clade) {
  return clade.is_inner ? parse_number(std::string_view(clade.label).substr(0, clade.label.find('/')))
                        : std::nullopt;
}

/// Extended Newick mentions a hybrid once for each parent, with a tag such as #H1 or #LGT2. Leaves the label
/// with the first mention, and returns that for each of the others.
std::map<NodeIndex, NodeIndex> join_hybrids(const Source& source, std::vector<Clade>& clades) {
  std::map<std::string, std::vector<NodeIndex>> mentions;
  for (NodeIndex clade = 0; clade < clades.size(); ++clade) {
    const std::string& label = clades[clade].label;
    if (const std::size_t mark = label.rfind('#'); mark != npos && is_digit(label.back()))
      mentions[label.substr(mark)].push_back(clade);
  }
  std::map<NodeIndex, NodeIndex> first_mention;
  for (const auto& [tag, group] : mentions) {
    if (group.size() == 1) continue;
    std::set<std::string> names;
    std::size_t with_children = 0;
    for (const NodeIndex clade : group) {
      const std::string& label = clades[clade].label;
      if (label != tag) names.insert(label.substr(0, label.size() - tag.size()));
      with_children += clades[clade].is_inner;
    }
    if (names.size() > 1 || with_children > 1) {
      if (is_digit(tag[1])) continue;  // Sample names and PAML's classes of branches end like this too.
      source.fail(clades[group[1]].at,
                  "the hybrid {} has two names, or two lists of children. Give each hybrid its own tag",
                  excerpt(tag));
    }
    clades[group[0]].label = names.empty() ? tag : *names.begin();
    for (const NodeIndex clade : std::span(group).subspan(1)) first_mention[clade] = group[0];
  }
  return first_mention;
}

}  // namespace

void read_newick(const Source& source, NetworkBuilder& builder) {
  std::vector<Clade> clades = NewickParser(source).parse();
  const std::map<NodeIndex, NodeIndex> first_mention = join_hybrids(source, clades);
  boost::unordered_flat_map<std::string_view, NodeIndex, std::hash<std::string_view>> uses;
  for (NodeIndex clade = 0; clade < clades.size(); ++clade) {
    if (!clades[clade].label.empty() && !first_mention.contains(clade)) ++uses[clades[clade].label];
  }
  const bool all_are_named = uses.size() + first_mention.size() == clades.size();
  const auto support_in = [&](const Clade& clade) {
    return all_are_named ? std::nullopt : support_of(clade);
  };
  for (const Clade& clade : clades) {
    if (support_in(clade)) --uses[clade.label];
  }
  const auto add_node = [&](const Clade& clade) {
    const std::optional<double> support = support_in(clade);
    const bool is_named = !clade.label.empty() && !support && uses.at(clade.label) == 1;
    std::string name = is_named ? clade.label : fmt::format("n{}", builder.node_count() + 1);
    while (!is_named && uses.contains(name)) name += '_';
    const NodeIndex node = builder.declare_node(name, clade.at);
    if (support) {
      builder.set_number(node, "support", *support);
    } else if (!is_named && !clade.label.empty()) {
      builder.set_property(node, "label", clade.label, clade.at);
    }
    if (clade.length) builder.set_number(node, "length", *clade.length);
    return node;
  };
  std::vector<NodeIndex> nodes;
  for (const Clade& clade : clades) {
    const auto first = first_mention.find(nodes.size());
    nodes.push_back(first == first_mention.end() ? add_node(clade) : nodes[first->second]);
    if (clade.parent == no_node) continue;
    builder.link(nodes[clade.parent], nodes.back(), clade.at);
    if (clade.length) builder.set_link_number("length", *clade.length);
  }
}

}  // namespace elect
