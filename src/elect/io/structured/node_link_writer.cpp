#include <cmath>

#include "elect/io/writers.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

/// Readers let no other control codes into a network.
std::string json_string(std::string_view text) {
  return '"' + escaped(text, {{'"', "\\\""}, {'\\', "\\\\"}, {'\t', "\\t"}, {'\n', "\\n"}}) + '"';
}

}  // namespace

void write_node_link(Export& out) {
  if (out.attributes.erase("id") != 0)
    out.notes.emplace_back("left out the attribute 'id', since that key holds a node's name");
  out.print("{{\"directed\": false, \"multigraph\": {}, \"graph\": {{}},\n \"nodes\": [",
            out.has_parallel_edges);
  std::size_t infinities = 0;
  for (NodeIndex node = 0; node < out.network.node_count(); ++node) {
    out.print("{}\n  {{\"id\": {}", node == 0 ? "" : ",", json_string(out.network.name(node)));
    if (!out.label(node).empty()) out.print(", \"label\": {}", json_string(out.label(node)));
    out.for_each_number(node, [&](std::string_view key, double value) {
      infinities += std::isinf(value);
      out.print(", {0}: {1}{2}{1}", json_string(key), std::isinf(value) ? "\"" : "", value);
    });
    out.print("}}");
  }
  out.print("],\n \"edges\": [");
  for (const Edge& edge : out.edges) {
    out.print("{}\n  {{\"source\": {}, \"target\": {}}}", &edge == out.edges.data() ? "" : ",",
              json_string(out.network.name(edge.from)), json_string(out.network.name(edge.to)));
  }
  out.print("]}}\n");
  if (infinities > 0)
    out.notes.push_back(
        fmt::format("wrote {} as text, since JSON has none", counted(infinities, "infinite number")));
}

}  // namespace elect
