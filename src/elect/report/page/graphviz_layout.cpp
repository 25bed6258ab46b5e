#include <sstream>

#include "elect/os/subprocess.hpp"
#include "elect/report/page/layouts.hpp"
#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect {

std::vector<Point> graphviz_layout(const Network& network) {
  // neato draws better, but takes cubic time.
  const std::string name = network.node_count() <= 300 ? "neato" : "sfdp";
  const auto program = find_program(name);
  if (!program)
    throw InputError("drawing this network needs Graphviz's {}, which is not on the PATH; install graphviz",
                     name);

  // Only indices go to Graphviz, so no name needs quoting.
  std::string graph = "graph { node [shape=point, label=\"\"]; splines=none; overlap=true\n";
  for (NodeIndex node = 0; node < network.node_count(); ++node) {
    graph += fmt::format("{}\n", node);
    for (const Link& link : network.links(node)) {
      if (link.neighbour < node) graph += fmt::format("{} -- {}\n", link.neighbour, node);
    }
  }
  const Finished graphviz = run_subprocess({*program, "-Tplain"}, graph + "}\n");
  if (!graphviz.succeeded)
    throw InputError("Graphviz could not lay out the network: {}", trim(graphviz.errors));

  std::vector<Point> points(network.node_count());
  std::istringstream output(graphviz.output);
  for (std::string keyword, rest; output >> keyword; std::getline(output, rest)) {
    NodeIndex node = 0;
    if (keyword == "node" && output >> node && node < points.size())
      output >> points[node].x >> points[node].y;
  }
  return points;
}

}  // namespace elect
