#pragma once

#include <cstdint>
#include <string_view>

#include "elect/io/builder.hpp"
#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {

/// The words of one line, taken in turn.
class LineWords {
 public:
  LineWords(const Source& source, std::string_view line)
      : source_(&source), line_(trim(line)), rest_(line_) {}

  std::string_view line() const { return line_; }
  Offset at() const { return source_->offset_of(line_); }

  std::string_view& rest() {
    take_while(rest_, is_blank);
    return rest_;
  }

  std::string_view take() {
    return take_while(rest(), [](char c) { return !is_blank(c); });
  }

  std::uint64_t take_whole(std::string_view what, std::uint64_t least, std::uint64_t most) {
    const std::string_view word = take();
    const NodeIndex plain = decimal_name(word);
    const double number = plain != no_node ? plain : parse_number(word).value_or(-1);
    if (number < least || number > most || number != static_cast<std::uint64_t>(number)) {
      source_->fail(at(), "the {} must be a whole number from {} to {}, not '{}'", what, least,
                    with_commas(most), excerpt(word));
    }
    return number;
  }

 private:
  const Source* source_;
  std::string_view line_, rest_;
};

/// A node costs memory though it takes no room in the file, so a claimed count alone could exhaust it.
inline void require_real_size(const Source& source, Offset at, std::uint64_t nodes, std::uint64_t links) {
  constexpr std::uint64_t max_nodes_without_links = 1'000'000;
  if (nodes > 2 * links + max_nodes_without_links) {
    source.fail(at, "{} with so few links are past the limit of {} without a link", counted(nodes, "node"),
                counted(max_nodes_without_links, "node"));
  }
}

/// Adds the nodes named 1 to `count`, in that order.
inline void add_numbered_nodes(NetworkBuilder& builder, std::uint64_t count) {
  for (std::uint64_t node = 1; node <= count; ++node) builder.add_node(std::to_string(node), 0);
}

}  // namespace elect
