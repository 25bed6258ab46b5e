#include "elect/graph/network.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>
#include <utility>

#include "elect/graph/decimal_name.hpp"
#include "elect/graph/grid.hpp"

namespace elect {

Network::Network(NodeIndex node_count, std::span<const Edge> edges, NodeData data,
                 const Attributes& edge_attributes)
    : first_link_(std::size_t{node_count} + 1), links_(2 * edges.size()), data_(std::move(data)) {
  for (const auto [from, to] : edges) {
    ++first_link_[from];
    ++first_link_[to];
  }
  std::exclusive_scan(first_link_.begin(), first_link_.end(), first_link_.begin(), std::uint32_t{0});
  std::vector<Port> next_port(node_count);
  for (const auto [from, to] : edges) {
    const Port out = next_port[from]++;
    const Port back = next_port[to]++;
    links_[link_index(from, out)] = {to, back};
    links_[link_index(to, back)] = {from, out};
  }
  for (const auto& [name, by_edge] : edge_attributes) {
    std::vector<double>& by_link = link_attributes_[name];
    by_link.resize(links_.size());
    std::ranges::fill(next_port, 0);
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      for (const NodeIndex end : {edges[edge].from, edges[edge].to})
        by_link[link_index(end, next_port[end]++)] = by_edge[edge];
    }
  }
  find_directions();
}

Network::Network(std::vector<std::uint32_t> first_link, std::vector<Link> links, Wiring wiring, NodeData data)
    : first_link_(std::move(first_link)), links_(std::move(links)), wiring_(wiring), data_(std::move(data)) {
  find_directions();
}

void Network::find_directions() {
  directions_.resize(data_.grid.size());
  for (NodeIndex node = 0; node < directions_.size(); ++node) {
    for (Port port = degree(node); port-- > 0;) {
      const Direction direction =
          direction_to_adjacent(data_.grid[node], data_.grid[links(node)[port].neighbour]);
      directions_[node] = directions_[node] << 2 | static_cast<unsigned>(direction);
    }
  }
}

std::string Network::name(NodeIndex node) const {
  return data_.names.empty() ? std::to_string(node) : data_.names[node];
}

std::string Network::describe(NodeIndex node) const {
  std::string text = name(node);
  if (!data_.labels.empty() && !data_.labels[node].empty() && data_.labels[node] != text) {
    text += " (" + data_.labels[node] + ")";
  }
  return text;
}

std::vector<NodeIndex> Network::find(std::span<const std::string_view> names) const {
  std::vector<NodeIndex> nodes(names.size());
  if (data_.names.empty()) {
    std::ranges::transform(names, nodes.begin(), [&](std::string_view name) {
      const NodeIndex node = decimal_name(name);
      return node < node_count() ? node : no_node;
    });
    return nodes;
  }
  boost::unordered_flat_map<std::string_view, NodeIndex> wanted;
  for (const std::string_view name : names) wanted.emplace(name, no_node);
  for (NodeIndex node = 0; node < node_count(); ++node) {
    if (const auto entry = wanted.find(data_.names[node]); entry != wanted.end()) entry->second = node;
  }
  // Labels stand in for names, since NetworkX's GML keeps its names there. A shared label means no node.
  boost::unordered_flat_map<std::string_view, NodeIndex> labelled;
  for (NodeIndex node = 0; node < data_.labels.size(); ++node) {
    const std::string& label = data_.labels[node];
    if (label.empty() || !wanted.contains(label)) continue;
    if (const auto [entry, is_new] = labelled.try_emplace(label, node); !is_new) entry->second = no_node;
  }
  for (const auto& [label, node] : labelled) {
    if (NodeIndex& named = wanted.at(label); named == no_node) named = node;
  }
  std::ranges::transform(names, nodes.begin(), [&](std::string_view name) { return wanted.at(name); });
  return nodes;
}

}  // namespace elect
