#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "elect/io/load.hpp"
#include "elect/io/name_index.hpp"
#include "elect/io/text/source.hpp"

namespace elect {

/// Nodes or links times their numeric attributes. An attribute takes room for all, however few have it.
inline constexpr std::uint64_t max_attribute_values = 200'000'000;

/// Collects what a reader finds, and applies the rules that all formats share. `at` places an error.
class NetworkBuilder {
 public:
  explicit NetworkBuilder(const Source& source);

  /// The node of that name, which is added if it is new.
  NodeIndex mention_node(std::string_view name, Offset at) {
    NodeIndex& node = index_[name];
    if (node == no_node) node = add_node(name, at);
    return node;
  }

  static constexpr std::size_t rows_ahead = 64;

  /// Makes a `mention_node` faster that follows up to `rows_ahead` rows later.
  [[gnu::always_inline]] void expect_node(std::string_view name) const { index_.prefetch(name); }

  /// For formats that list their nodes: a name must be declared exactly once, before it is looked up.
  NodeIndex declare_node(std::string_view name, Offset at);
  NodeIndex declared_node(std::string_view name, Offset at);

  /// For formats that make up distinct names, and never look one up.
  NodeIndex add_node(std::string_view name, Offset at);

  void link(NodeIndex from, NodeIndex to, Offset at);

  /// Gives the latest link a number. Of repeated links, the smallest number holds.
  void set_link_number(std::string_view key, double value);
  /// Likewise, if the text is a number.
  void set_link_property(std::string_view key, std::string_view value);

  /// Keeps a label, or failing that a name, as the node's label, and any other value that is a number.
  void set_property(NodeIndex node, std::string_view key, std::string_view value, Offset at);
  void set_number(NodeIndex node, std::string_view key, double value);

  void note(std::string_view line) { notes_.emplace_back(line); }

  NodeIndex node_count() const { return data_.names.size(); }

  LoadedNetwork finish() &&;

 private:
  /// By name, the nodes or edges that have a number.
  using SparseAttributes = std::map<std::string, std::vector<std::pair<std::uint32_t, double>>, std::less<>>;

  void require_text(std::string_view value, Offset at) const;
  void simplify_edges(Attributes& edge_attributes);
  Attributes filled(SparseAttributes sparse, std::size_t count, std::string_view noun) const;

  const Source& source_;
  NameIndex index_;
  NodeData data_;
  SparseAttributes node_numbers_, link_numbers_;
  std::vector<Edge> edges_;
  std::vector<std::string> notes_;
};

}  // namespace elect
