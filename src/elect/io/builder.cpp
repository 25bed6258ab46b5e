#include "elect/io/builder.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "elect/io/robots/grid_points.hpp"
#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

bool is_loop(Edge edge) { return edge.from == edge.to; }

/// Keeps the first edge between any two nodes, and the order. Returns how many were removed.
std::size_t erase_repeats(std::vector<Edge>& edges, NodeIndex node_count) {
  // A counting sort groups the edges by their lower end, so that no pair needs hashing.
  std::vector<std::uint32_t> next_place(node_count);
  for (const Edge edge : edges) ++next_place[std::min(edge.from, edge.to)];
  std::exclusive_scan(next_place.begin(), next_place.end(), next_place.begin(), std::uint32_t{0});
  struct Entry {
    NodeIndex higher_end;
    std::uint32_t edge;
  };
  std::vector<Entry> entries(edges.size());
  for (std::uint32_t i = 0; i < edges.size(); ++i) {
    const auto [lower, higher] = std::minmax(edges[i].from, edges[i].to);
    entries[next_place[lower]++] = {higher, i};
  }
  std::vector<NodeIndex> last_lower_end(node_count, no_node);
  for (std::uint32_t lower = 0, place = 0; lower < node_count; ++lower) {
    for (; place < next_place[lower]; ++place) {
      const Entry entry = entries[place];
      if (std::exchange(last_lower_end[entry.higher_end], lower) == lower) edges[entry.edge] = {lower, lower};
    }
  }
  return std::erase_if(edges, is_loop);
}

}  // namespace

NetworkBuilder::NetworkBuilder(const Source& source)
    : source_(source), index_(std::min<std::uint64_t>(source.text().size(), max_nodes)) {}

NodeIndex NetworkBuilder::add_node(std::string_view name, Offset at) {
  if (name.empty()) source_.fail(at, "a node's name is missing or empty");
  if (node_count() == max_nodes)
    source_.fail(at, "the network is past the limit of {}", counted(max_nodes, "node"));
  data_.names.emplace_back(name);
  return node_count() - 1;
}

NodeIndex NetworkBuilder::declare_node(std::string_view name, Offset at) {
  require_text(name, at);
  NodeIndex& node = index_[name];
  if (node != no_node)
    source_.fail(at, "node '{}' is declared twice. Give each node its own id", excerpt(name));
  return node = add_node(name, at);
}

NodeIndex NetworkBuilder::declared_node(std::string_view name, Offset at) {
  const NodeIndex node = index_[name];
  if (node == no_node) {
    source_.fail(at, "an edge ends at '{}', but no node has that id. Add the node, or correct the edge",
                 excerpt(name));
  }
  return node;
}

void NetworkBuilder::link(NodeIndex from, NodeIndex to, Offset at) {
  if (edges_.size() == max_edges)
    source_.fail(at, "the network is past the limit of {}", counted(max_edges, "edge"));
  edges_.push_back({from, to});
}

void NetworkBuilder::set_property(NodeIndex node, std::string_view key, std::string_view value, Offset at) {
  value = trim(value);
  const bool is_label = same_word(key, "label");
  if (is_label || same_word(key, "name")) {
    require_text(value, at);
    data_.labels.resize(node_count());
    if (!value.empty() && (is_label || data_.labels[node].empty())) data_.labels[node] = value;
  } else if (const auto number = parse_number(value)) {
    set_number(node, key, *number);
  } else if (means_infinity(value)) {
    set_number(node, key, value.starts_with('-') ? -HUGE_VAL : HUGE_VAL);
  }
}

void NetworkBuilder::set_number(NodeIndex node, std::string_view key, double value) {
  auto entry = numbers_.find(key);
  if (entry == numbers_.end()) entry = numbers_.try_emplace(std::string(key)).first;
  entry->second.emplace_back(node, value);
}

// The source is valid UTF-8, but an escape in it can still stand for something that is not.
void NetworkBuilder::require_text(std::string_view value, Offset at) const {
  if (find_non_text(value) != std::string_view::npos) {
    source_.fail(at, "an escape in '{}' is not a printable character. Remove it", excerpt(value));
  }
}

void NetworkBuilder::simplify_edges() {
  if (const std::size_t loops = std::erase_if(edges_, is_loop)) note("dropped " + counted(loops, "loop"));
  if (const std::size_t repeats = erase_repeats(edges_, node_count()))
    note("merged " + counted(repeats, "repeated link"));
}

void NetworkBuilder::fill_attributes() {
  if (numbers_.size() * node_count() > max_attribute_values) {
    throw InputError("{}: {} for {} are past the limit of {}. Export fewer attributes", source_.name(),
                     counted(numbers_.size(), "numeric attribute"), counted(node_count(), "node"),
                     counted(max_attribute_values, "value"));
  }
  for (const auto& [key, entries] : numbers_) {
    std::vector<double>& values = data_.attributes[key];
    values.assign(node_count(), std::numeric_limits<double>::quiet_NaN());
    for (const auto& [node, value] : entries) values[node] = value;
  }
}

LoadedNetwork NetworkBuilder::finish() && {
  if (node_count() == 0) {
    source_.fail(source_.text().find_last_not_of('\n') + 1,
                 "the file ends with no node in it. An election needs at least one");
  }
  const NodeIndex nodes = node_count();
  if (!data_.labels.empty()) data_.labels.resize(nodes);
  simplify_edges();
  fill_attributes();
  data_.grid = grid_points(data_, edges_, notes_);
  return {Network(nodes, edges_, std::move(data_)), std::move(notes_)};
}

}  // namespace elect
