#include "elect/io/numbered/line_words.hpp"
#include "elect/io/readers.hpp"

namespace elect {

void read_dimacs(const Source& source, NetworkBuilder& builder) {
  std::uint64_t nodes = 0, promised = 0, links = 0;
  Offset problem_at = 0;
  bool has_node_weights = false;
  source.for_each_line([&](std::string_view line) {
    LineWords words(source, line);
    if (words.line().empty() || words.line().starts_with('c')) return;
    // The PACE challenges leave out the letter before a link.
    const std::string_view kind = is_digit(words.line().front()) ? "e" : words.take();
    if ((kind == "p") != (nodes == 0))
      source.fail(words.at(), "expected one line like 'p edge 4 5' before all others, but found '{}'",
                  excerpt(line));
    if (kind == "p") {
      problem_at = words.at();
      const std::string_view problem = words.take();
      has_node_weights = problem == "edge" || problem == "col";
      nodes = words.take_whole("number of nodes", 1, max_nodes);
      promised = words.take_whole("number of links", 0, max_edges);
    } else if (kind == "e" || kind == "a") {
      const NodeIndex from = words.take_whole("node", 1, nodes) - 1;
      builder.link(from, words.take_whole("node", 1, nodes) - 1, words.at());
      builder.set_link_property("weight", words.rest());
      ++links;
    } else if (kind == "n") {
      const NodeIndex node = words.take_whole("node", 1, nodes) - 1;
      if (const auto weight = parse_number(words.rest()); weight && has_node_weights)
        builder.set_number(node, "weight", *weight);
    } else if (kind != "d" && kind != "v" && kind != "x") {  // These describe how the graph was made.
      source.fail(words.at(), "'{}' is no line of a DIMACS graph. Start a comment with c", excerpt(line));
    }
  });
  // Some published files list each link in both directions, but count it once.
  if (links != promised && links != 2 * promised) {
    source.fail(problem_at, "this line promises {}, but the file has {}. It may be cut off",
                counted(promised, "link"), with_commas(links));
  }
  require_real_size(source, problem_at, nodes, links);
  add_numbered_nodes(builder, nodes);
}

}  // namespace elect
