#include "elect/io/edge_order.hpp"

#include <algorithm>

namespace elect {

EdgeOrder edges_in_port_order(const Network& network) {
  EdgeOrder order;
  order.edges.reserve(network.edge_count());
  std::vector<Port> listed(network.node_count());
  std::vector<NodeIndex> advanced;
  for (NodeIndex start = 0; start < network.node_count(); ++start) {
    advanced.push_back(start);
    while (!advanced.empty()) {
      const NodeIndex node = advanced.back();
      advanced.pop_back();
      // An edge is due once it is the next at both ends.
      for (; listed[node] < network.degree(node); ++listed[node]) {
        const Link link = network.links(node)[listed[node]];
        if (listed[link.neighbour] != link.back) break;
        ++listed[link.neighbour];
        order.edges.push_back({std::min(node, link.neighbour), std::max(node, link.neighbour)});
        order.link_indices.push_back(network.link_index(link.neighbour, link.back));
        advanced.push_back(link.neighbour);
      }
    }
  }
  order.keeps_ports = order.edges.size() == network.edge_count();
  for (NodeIndex node = 0; node < network.node_count(); ++node) {
    for (const Link& link : network.links(node).subspan(listed[node])) {
      if (node > link.neighbour) continue;
      order.edges.push_back({node, link.neighbour});
      order.link_indices.push_back(network.link_index(link.neighbour, link.back));
    }
  }
  return order;
}

}  // namespace elect
