#include <algorithm>
#include <array>
#include <map>
#include <pugixml.hpp>
#include <string>
#include <vector>

#include "elect/io/readers.hpp"
#include "elect/io/structured/xml.hpp"
#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

pugi::xml_node find_descendant(pugi::xml_node element, std::string_view name) {
  return element.find_node([&](pugi::xml_node inner) { return tag(inner) == name; });
}

/// Comments and CDATA sections split an element's text into pieces.
std::string text_of(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node piece : element.children()) text += piece.value();
  return text;
}

bool is_numeric_type(std::string_view type) {
  constexpr std::array<std::string_view, 5> types{"int", "integer", "long", "float", "double"};
  return std::ranges::any_of(types, [&](std::string_view numeric) { return same_word(type, numeric); });
}

class GraphmlReader {
 public:
  GraphmlReader(const Source& source, NetworkBuilder& builder) : source_(source), builder_(builder) {}

  void read() {
    pugi::xml_node graph;
    for (const pugi::xml_node element : parse().children()) {
      if (tag(element) == "key") {
        read_key(element);
      } else if (tag(element) == "graph") {
        if (graph)
          source_.fail(at(element), "a second <graph> starts here. Save each graph in a file of its own");
        graph = element;
      } else {
        require_remark(element);
      }
    }
    for (const pugi::xml_node element : graph.children()) {
      if (tag(element) == "node") {
        read_node(element);
      } else if (tag(element) != "edge") {
        require_remark(element);
      }
    }
    // An edge may come before its nodes.
    for (const pugi::xml_node element : graph.children()) {
      if (tag(element) == "edge") read_edge(element);
    }
  }

 private:
  struct Key {
    std::string_view name;
    bool numeric;
  };

  /// Returns the <graphml> element.
  pugi::xml_node parse() {
    document_ = parse_xml(source_, "GraphML");
    const pugi::xml_node root = document_.document_element();
    if (tag(root) != "graphml")
      source_.fail(at(root), "expected <graphml>, but found <{}>", excerpt(root.name()));
    for (const pugi::xml_node part : document_.children()) {
      if (part.type() == pugi::node_element && part != root) {
        source_.fail(at(part), "<{}> follows the end of <graphml>. Keep one document in a file",
                     excerpt(part.name()));
      }
    }
    return root;
  }

  /// Anything else that we passed over could hold nodes or links.
  void require_remark(pugi::xml_node element) const {
    const std::string_view name = tag(element);
    if (name.empty() || name == "data" || name == "desc" || name == "port") return;
    source_.fail(at(element),
                 "cannot read <{}> inside <{}>. Export one flat graph of <node> and <edge> elements",
                 excerpt(element.name()), element.parent().name());
  }

  std::string_view required(pugi::xml_node element, const char* attribute) const {
    const std::string_view value = element.attribute(attribute).value();
    if (value.empty()) source_.fail(at(element), "<{}> has no {}", element.name(), attribute);
    return value;
  }

  void read_key(pugi::xml_node element) {
    const std::string_view domain = element.attribute("for").as_string("all");
    if (domain != "node" && domain != "all") return;
    const std::string_view id = required(element, "id");
    const Key key{element.attribute("attr.name").as_string(element.attribute("id").value()),
                  is_numeric_type(element.attribute("attr.type").value())};
    if (!keys_.emplace(id, key).second) source_.fail(at(element), "key '{}' is declared twice", excerpt(id));
    if (const pugi::xml_node value = find_descendant(element, "default")) defaults_.emplace_back(key, value);
  }

  void read_node(pugi::xml_node element) {
    const NodeIndex node = builder_.declare_node(required(element, "id"), at(element));
    given_.clear();
    for (const pugi::xml_node child : element.children()) {
      require_remark(child);
      if (tag(child) != "data") continue;
      const std::string_view id = required(child, "key");
      // Hand-written files often leave their keys undeclared.
      const auto declared = keys_.find(id);
      const Key key = declared != keys_.end() ? declared->second : Key{id, false};
      given_.push_back(key.name);
      read_value(node, key, child);
    }
    std::ranges::sort(given_);
    for (const auto& [key, value] : defaults_) {
      if (!std::ranges::binary_search(given_, key.name)) read_value(node, key, value);
    }
  }

  void read_value(NodeIndex node, const Key& key, pugi::xml_node element) {
    const std::string value(trim(text_of(element)));
    if (key.numeric && !parse_number(value) && !means_no_number(value)) {
      source_.fail(at(element), "{} must be a number such as 1.5, not '{}'", excerpt(key.name),
                   excerpt(value));
    }
    builder_.set_property(node, key.name, value, at(element));
    // yEd keeps labels and positions in elements of its own.
    if (const pugi::xml_node label = find_descendant(element, "NodeLabel")) {
      builder_.set_property(node, "name", text_of(label), at(label));
    }
    for (const pugi::xml_attribute measure : find_descendant(element, "Geometry").attributes()) {
      builder_.set_property(node, measure.name(), measure.value(), at(element));
    }
  }

  void read_edge(pugi::xml_node element) {
    for (const pugi::xml_node child : element.children()) require_remark(child);
    const NodeIndex from = builder_.declared_node(required(element, "source"), at(element));
    builder_.link(from, builder_.declared_node(required(element, "target"), at(element)), at(element));
  }

  const Source& source_;
  NetworkBuilder& builder_;
  pugi::xml_document document_;
  std::map<std::string_view, Key> keys_;
  std::vector<std::pair<Key, pugi::xml_node>> defaults_;
  std::vector<std::string_view> given_;  ///< The keys that the current node has values for.
};

}  // namespace

void read_graphml(const Source& source, NetworkBuilder& builder) { GraphmlReader(source, builder).read(); }

}  // namespace elect
