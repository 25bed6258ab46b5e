#include "elect/io/writers.hpp"
#include "elect/support/words.hpp"

namespace elect {

void write_graphml(Export& out) {
  const auto xml = [&](std::string_view text) {
    if (text.find("\uFFFE") != std::string_view::npos || text.find("\uFFFF") != std::string_view::npos)
      out.refuse(fmt::format("U+FFFE or U+FFFF, as in '{}'", excerpt(text)));
    // In an attribute, a bare tab or line end would be read as a space.
    return escaped(
        text,
        {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\t', "&#9;"}, {'\n', "&#10;"}});
  };
  out.print(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
  if (!out.network.data().labels.empty())
    out.print("  <key id=\"label\" for=\"node\" attr.name=\"label\" attr.type=\"string\"/>\n");
  std::map<std::string_view, std::size_t> key_numbers;  // A key's id may not have spaces.
  for (const auto& [key, values] : out.attributes) {
    const std::size_t number = key_numbers.size();
    key_numbers[key] = number;
    out.print("  <key id=\"d{}\" for=\"node\" attr.name=\"{}\" attr.type=\"double\"/>\n", number, xml(key));
  }
  out.print("  <graph edgedefault=\"undirected\">\n");
  for (NodeIndex node = 0; node < out.network.node_count(); ++node) {
    out.print("    <node id=\"{}\">", xml(out.network.name(node)));
    if (!out.label(node).empty()) out.print("<data key=\"label\">{}</data>", xml(out.label(node)));
    out.for_each_number(node, [&](std::string_view key, double value) {
      out.print("<data key=\"d{}\">{}</data>", key_numbers[key], value);
    });
    out.print("</node>\n");
  }
  for (const auto [from, to] : out.edges) {
    out.print("    <edge source=\"{}\" target=\"{}\"/>\n", xml(out.network.name(from)),
              xml(out.network.name(to)));
  }
  out.print("  </graph>\n</graphml>\n");
}

}  // namespace elect
