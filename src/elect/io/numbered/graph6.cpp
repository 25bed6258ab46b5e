// One line of graph6 or sparse6, as described in formats.txt of Brendan McKay's nauty.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "elect/io/readers.hpp"
#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

/// Nodes without links take no room in sparse6, so nine bytes could otherwise claim gigabytes.
constexpr std::uint64_t max_unlinked_nodes = 1'000'000;

constexpr unsigned bits_per_character = 6;

class Graph6Reader {
 public:
  Graph6Reader(const Source& source, NetworkBuilder& builder)
      : source_(source), builder_(builder), code_(trim(source.text())) {}

  void read() {
    if (code_.starts_with('&') || code_.starts_with(">>digraph6<<"))
      source_.fail(0, "this is digraph6. Make it undirected with nauty's underlyingg");
    if (code_.starts_with(';'))
      source_.fail(0, "this is incremental sparse6. Write whole graphs with nauty's copyg -s");
    const bool sparse = code_.starts_with(':');
    if (sparse) code_.remove_prefix(1);
    if (std::ranges::any_of(code_, [](char c) { return c < '?' || c > '~'; })) {
      source_.fail(0, "'{}' is not graph6 or sparse6, which use only the characters from ? to ~",
                   excerpt(source_.text()));
    }
    const std::uint64_t nodes = take_node_count();
    if (nodes > max_nodes) {
      source_.fail(0, "the graph claims {}, past the limit of {}", counted(nodes, "node"),
                   with_commas(max_nodes));
    }
    sparse ? read_edges(nodes) : read_matrix(nodes);
  }

 private:
  std::uint64_t bits_left() const { return bits_per_character * code_.size() - position_; }

  std::uint64_t take_bits(unsigned count) {
    std::uint64_t value = 0;
    for (; count > 0; --count, ++position_) {
      const unsigned bits = code_[position_ / bits_per_character] - '?';
      value = value << 1 | (bits >> (bits_per_character - 1 - position_ % bits_per_character) & 1);
    }
    return value;
  }

  std::uint64_t take_node_count() {
    const unsigned marks = code_.starts_with("~~") ? 2 : code_.starts_with('~') ? 1 : 0;
    const unsigned characters = marks == 0 ? 1 : 3 * marks;
    if (code_.size() < marks + characters) source_.fail(0, "the line ends within its number of nodes");
    code_.remove_prefix(marks);
    return take_bits(bits_per_character * characters);
  }

  void add_nodes(NodeIndex count) {
    for (NodeIndex node = 0; node < count; ++node) builder_.mention_node(fmt::format_int(node).c_str(), 0);
  }

  void read_matrix(std::uint64_t nodes) {
    const std::uint64_t needed = (nodes * (nodes - 1) / 2 + bits_per_character - 1) / bits_per_character;
    if (const std::uint64_t found = bits_left() / bits_per_character; found != needed) {
      source_.fail(0, "the links of {} take {} in graph6, but the line has {}", counted(nodes, "node"),
                   counted(needed, "character"), with_commas(found));
    }
    add_nodes(nodes);
    for (NodeIndex higher = 1; higher < nodes; ++higher) {
      for (NodeIndex lower = 0; lower < higher; ++lower) {
        if (take_bits(1) != 0) builder_.link(lower, higher, 0);
      }
    }
    if (take_bits(bits_left()) != 0) source_.fail(0, "the last character has links beyond the last node");
  }

  void read_edges(std::uint64_t nodes) {
    const unsigned width = nodes == 0 ? 0 : std::bit_width(nodes - 1);
    if (nodes > max_unlinked_nodes + 2 * (bits_left() / (1 + width))) {
      source_.fail(0, "the graph claims {}, past the limit of {} without a link", counted(nodes, "node"),
                   with_commas(max_unlinked_nodes));
    }
    add_nodes(nodes);
    for (std::uint64_t current = 0; bits_left() > width;) {
      // Only padding leads past the last node, and it fills less than a character.
      const bool may_be_padding = bits_left() < bits_per_character;
      current += take_bits(1);
      const std::uint64_t other = take_bits(width);
      if (std::max(current, other) >= nodes) {
        if (may_be_padding) return;
        source_.fail(0, "a link ends at node {}, but the graph has {}", std::max(current, other),
                     counted(nodes, "node"));
      }
      if (other > current) {
        current = other;
      } else {
        builder_.link(other, current, 0);
      }
    }
    if (bits_left() >= bits_per_character) source_.fail(0, "the line ends within a link");
  }

  const Source& source_;
  NetworkBuilder& builder_;
  std::string_view code_;
  std::uint64_t position_ = 0;  ///< In bits.
};

}  // namespace

void read_graph6(const Source& source, NetworkBuilder& builder) { Graph6Reader(source, builder).read(); }

}  // namespace elect
