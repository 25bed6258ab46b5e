#include "elect/io/tables/link_doubts.hpp"

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <string>

#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

std::string look_of(std::string_view name) {
  std::string look(name);
  if (std::ranges::all_of(name, is_digit)) return look;
  if (const auto number = parse_number(name)) return fmt::format("{}", *number);
  for (char& c : look) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  std::erase(look, ' ');
  if (look.find("\u00A0") != std::string::npos) boost::erase_all(look, "\u00A0");
  if (look.ends_with('.')) look.pop_back();
  return look;
}

}  // namespace

LookAlikes::LookAlikes(const Source& source, NetworkBuilder& builder)
    : source_(source),
      builder_(builder),
      first_with_look_(std::min<std::uint64_t>(source.text().size(), max_nodes)) {}

void LookAlikes::add(std::string_view name, Offset at) {
  if (noted_) return;
  NodeIndex& first = first_with_look_[look_of(name)];
  if (first == no_node) {
    first = names_.size();
    names_.push_back(name);
    return;
  }
  if (names_[first] == name) return;
  noted_ = true;
  builder_.note(fmt::format("'{}' and '{}' on line {} look alike, but are two nodes", excerpt(names_[first]),
                            excerpt(name), source_.line_at(at)));
}

NodeIndex LookAlikes::mention(std::string_view name, Offset at) {
  const NodeIndex known = builder_.node_count(), node = builder_.mention_node(name, at);
  if (node == known) add(name, at);
  return node;
}

void note_line_of_counts(NetworkBuilder& builder, std::string_view from, std::string_view to,
                         std::size_t links) {
  // A line of counts would have added up to two nodes of its own.
  const NodeIndex claimed_nodes = decimal_name(from);
  const bool counts_nodes =
      claimed_nodes <= builder.node_count() && builder.node_count() - claimed_nodes <= 2;
  if (links > 2 && counts_nodes && decimal_name(to) == links - 1) {
    builder.note(fmt::format(
        "read the first row as a link from {} to {}; if it counts the nodes and links, remove it", from, to));
  }
}

}  // namespace elect
