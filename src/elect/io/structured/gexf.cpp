#include <map>
#include <vector>

#include "elect/io/readers.hpp"
#include "elect/io/structured/xml.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

class GexfReader {
 public:
  GexfReader(const Source& source, NetworkBuilder& builder) : source_(source), builder_(builder) {}

  void read() {
    const pugi::xml_document document = parse_xml(source_, "GEXF");
    const pugi::xml_node root = root_element(source_, document, "gexf"), graph = root.child("graph");
    if (const pugi::xml_node second = graph.next_sibling("graph"))
      source_.fail(at(second), "a second <graph> starts here. Save each graph in a file of its own");
    for (const pugi::xml_node list : graph.children("attributes")) {
      Keys& keys = std::string_view(list.attribute("class").value()) == "edge" ? edge_keys_ : node_keys_;
      for (const pugi::xml_node key : list.children("attribute")) keys[key.attribute("id").value()] = key;
    }
    for (const pugi::xml_node list : graph.children("nodes")) {
      for (const pugi::xml_node node : list.children("node")) read_node(node);
    }
    for (const pugi::xml_node list : graph.children("edges")) {
      for (const pugi::xml_node edge : list.children("edge")) read_edge(edge);
    }
  }

 private:
  using Keys = std::map<std::string_view, pugi::xml_node>;

  /// Defaults come first, so that the element's own values replace them.
  template <class Keep>
  static void read_values(pugi::xml_node element, const Keys& keys, Keep keep) {
    std::map<std::string_view, std::string_view> values;
    for (const auto& [id, key] : keys) {
      if (key.child("default")) values[key.attribute("title").value()] = key.child_value("default");
    }
    for (const pugi::xml_node value : element.child("attvalues").children("attvalue")) {
      const std::string_view id = value.attribute("for").as_string(value.attribute("id").value());
      const auto key = keys.find(id);
      values[key == keys.end() ? id : key->second.attribute("title").value()] =
          value.attribute("value").value();
    }
    for (const auto& [title, value] : values) keep(title, value);
  }

  void read_node(pugi::xml_node element) {
    const NodeIndex node = builder_.declare_node(required(source_, element, "id"), at(element));
    const auto keep = [&](std::string_view key, std::string_view value) {
      builder_.set_property(node, key, value, at(element));
    };
    for (const pugi::xml_node child : element.children()) {
      if (tag(child) == "nodes" || tag(child) == "edges")
        source_.fail(at(child), "cannot read <{}> inside <node>. Export one flat graph", tag(child));
      if (tag(child) != "position") continue;
      for (const pugi::xml_attribute axis : child.attributes()) keep(axis.name(), axis.value());
    }
    read_values(element, node_keys_, keep);
    if (element.attribute("label")) keep("label", element.attribute("label").value());
  }

  void read_edge(pugi::xml_node element) {
    const NodeIndex from = builder_.declared_node(required(source_, element, "source"), at(element));
    builder_.link(from, builder_.declared_node(required(source_, element, "target"), at(element)),
                  at(element));
    // Gephi leaves out a weight of 1.
    builder_.set_link_property("weight", element.attribute("weight").as_string("1"));
    read_values(element, edge_keys_, [&](std::string_view key, std::string_view value) {
      builder_.set_link_property(key, value);
    });
  }

  const Source& source_;
  NetworkBuilder& builder_;
  Keys node_keys_, edge_keys_;
};

}  // namespace

void read_gexf(const Source& source, NetworkBuilder& builder) { GexfReader(source, builder).read(); }

}  // namespace elect
