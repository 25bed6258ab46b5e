#include "graph.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "algorithm_choice.hpp"
#include "elect/cli/arguments.hpp"
#include "elect/report/json.hpp"
#include "elect/report/text.hpp"
#include "interruption.hpp"
#include "keywords.hpp"
#include "values.hpp"

namespace elect::python {
namespace {

Graph read_graph(const nb::str& source, const nb::dict& keywords) {
  const auto arguments =
      parse_request<cli::Arguments, &cli::Arguments::network_options>(to_argument(source), keywords);
  return load_graph(arguments.source, arguments.load);
}

/// As Network's constructor takes them.
struct PortTable {
  std::vector<std::uint32_t> first_link{0};
  std::vector<Link> links;

  explicit PortTable(const Network& network) {
    for (NodeIndex node = 0; node < network.node_count(); ++node) {
      links.insert(links.end(), network.links(node).begin(), network.links(node).end());
      first_link.push_back(links.size());
    }
  }
};

/// As an attribute, weights get the same checks as those of a file.
Graph with_attribute(Graph graph, const std::string& key, const nb::bytes& by_index) {
  const Network& network = *graph.network;
  NodeData data = network.data();
  const auto values = from_buffer<double>(by_index);
  data.attributes[key].assign(values.begin(), values.end());
  PortTable ports(network);
  graph.network = std::make_shared<const Network>(std::move(ports.first_link), std::move(ports.links),
                                                  network.wiring(), std::move(data));
  return graph;
}

nb::tuple pickle_graph(const Graph& graph) {
  const PortTable ports(*graph.network);
  const auto& [names, labels, grid, attributes] = graph.network->data();
  return nb::make_tuple(to_bytes(ports.first_link), to_bytes(ports.links),
                        static_cast<int>(graph.network->wiring()), names, labels, to_bytes(grid), attributes,
                        nb::bytes(graph.source.c_str()), graph.objects);
}

template <class Value>
std::vector<Value> unpack(nb::handle bytes) {
  const auto values = from_buffer<Value>(nb::cast<nb::bytes>(bytes));
  return {values.begin(), values.end()};
}

void unpickle_graph(Graph& graph, const nb::tuple& state) {
  using Texts = std::vector<std::string>;
  NodeData data{nb::cast<Texts>(state[3]), nb::cast<Texts>(state[4]), unpack<GridPoint>(state[5]),
                nb::cast<decltype(NodeData::attributes)>(state[6])};
  new (&graph)
      Graph{std::make_shared<const Network>(unpack<std::uint32_t>(state[0]), unpack<Link>(state[1]),
                                            static_cast<Wiring>(nb::cast<int>(state[2])), std::move(data)),
            nb::cast<nb::bytes>(state[7]).c_str(), state[8]};
}

nb::tuple graph_info(const Graph& graph) {
  const auto catalog = choose_algorithm(nb::none()).catalog;
  const Network& network = *graph.network;
  const auto [json, text] = work_here(false, [&] {
    const Shape shape = recognise(network);
    const auto algorithms = applicable_algorithms(*catalog, graph.network, shape);
    return std::pair(info_json(network, shape, algorithms),
                     info_text(graph.source, network, shape, algorithms));
  });
  return nb::make_tuple(to_str(json), to_str(text));
}

nb::list all_nodes(const Graph& graph) {
  nb::list nodes;
  for (NodeIndex index = 0; index < graph.network->node_count(); ++index) nodes.append(graph.node(index));
  return nodes;
}

std::vector<std::string> reading_keywords() {
  std::vector<std::string> keywords;
  for (const cli::Option& option : cli::Arguments().network_options()) keywords.push_back(keyword_of(option));
  std::erase(keywords, "");
  return keywords;
}

}  // namespace

nb::object Graph::node(NodeIndex index) const {
  if (!objects.is_none()) return objects[index];
  return network->data().names.empty() ? nb::int_(index) : to_str(network->name(index));
}

Graph load_graph(const std::string& source, const LoadOptions& options) {
  LoadedNetwork loaded = work_here(false, [&] { return load_network(source, options); });
  warn(loaded.notes);
  return {std::make_shared<const Network>(std::move(loaded.network)), source};
}

void bind_graph(nb::module_& module) {
  nb::class_<Graph>(module, "Graph")
      .def("info", graph_info)
      .def("nodes", all_nodes)
      .def("name", [](const Graph& graph, NodeIndex index) { return graph.network->name(index); })
      .def("find", [](const Graph& graph,
                      const std::vector<std::string_view>& names) { return graph.network->find(names); })
      .def("with_attribute", with_attribute)
      .def("__getstate__", pickle_graph)
      .def("__setstate__", unpickle_graph);
  module.attr("NO_NODE") = no_node;
  module.def("read", read_graph);
  module.def("reading_keywords", reading_keywords);
}

}  // namespace elect::python
