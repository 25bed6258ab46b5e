#include "specification.hpp"

#include <fmt/format.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "elect/protocol/specifications.hpp"

namespace elect::python {
namespace {

/// A copy, as Python may keep a view for longer than the nodes last.
struct Moment {
  struct Node {
    NodeView view;
    Identity identity;
    double weight;
    nb::object state;
    std::size_t first_neighbour, degree;
  };

  std::vector<Node> nodes;
  std::vector<NodeIndex> neighbours;
};

struct NodeAtMoment {
  std::shared_ptr<const Moment> moment;
  NodeIndex index;

  const Moment::Node& node() const { return moment->nodes[index]; }
  const NodeView& view() const { return node().view; }

  std::optional<Identity> leader() const {
    return view().names_leader ? std::optional(view().standing.leader) : std::nullopt;
  }

  nb::list neighbours() const {
    nb::list all;
    for (const NodeIndex other : std::span(moment->neighbours).subspan(node().first_neighbour, node().degree))
      all.append(NodeAtMoment{moment, other});
    return all;
  }

  std::string text() const {
    const char* role = !view().running    ? "is off"
                       : view().leads()   ? "leads"
                       : view().follows() ? "follows"
                                          : "is undecided";
    return fmt::format("<a node that {}>", role);
  }
};

const Specification& library_specification(const std::string& name) {
  static const std::map<std::string, const Specification*> by_name{
      {"one_shot_election", &one_shot_election},
      {"one_leader_per_part", &one_leader_per_part},
      {"one_leader_per_term", &one_leader_per_term},
      {"stabilisation", &stabilisation}};
  return *by_name.at(name);
}

}  // namespace

StatedSpecification::StatedSpecification(nb::handle stated) {
  for (const nb::handle part : stated.attr("parts")) {
    const auto name = nb::cast<std::string>(part.attr("name"));
    Specification more;
    if (part.attr("holds").is_none()) {
      more = library_specification(name);
    } else {
      const Condition& condition = conditions_.emplace_back(Condition{name, part.attr("holds")});
      more = Property{.when = nb::cast<Property::When>(part.attr("when")),
                      .name = condition.name.c_str(),
                      .find_breach = find_breach,
                      .context = &condition};
    }
    if (specification_.properties().size() + more.properties().size() > Specification::max_properties)
      throw std::invalid_argument(
          fmt::format("a specification has at most {} properties", Specification::max_properties));
    specification_ = specification_ && more;
  }
}

Breach StatedSpecification::find_breach(const AllNodes& nodes, const Property& property) {
  const auto& [name, holds] = *static_cast<const Condition*>(property.context);
  const nb::object answer = holds(view_nodes(nodes, [&](NodeIndex node) {
    return nb::borrow(const_cast<PyObject*>(&nodes.state<PyObject>(node)));
  }));
  if (answer.is_none())
    throw nb::type_error(
        fmt::format("the condition '{}' returned None; return whether it holds", name).c_str());
  const int truth = PyObject_IsTrue(answer.ptr());
  if (truth < 0) throw nb::python_error();
  return truth != 0 ? Breach{} : plain_breach;
}

nb::list view_nodes(const AllNodes& nodes, const std::function<nb::object(NodeIndex)>& state_of) {
  const auto moment = std::make_shared<Moment>();
  nb::list views;
  for (NodeIndex node = 0; node < nodes.size(); ++node) {
    moment->nodes.push_back({nodes[node], nodes.identity(node), nodes.weight(node), state_of(node),
                             moment->neighbours.size(), nodes.degree(node)});
    for (Port port = 0; port < nodes.degree(node); ++port)
      moment->neighbours.push_back(nodes.neighbour(node, port));
    views.append(NodeAtMoment{moment, node});
  }
  return views;
}

void bind_specification(nb::module_& module) {
  using View = const NodeAtMoment&;
  nb::enum_<Property::When>(module, "When")
      .value("ALWAYS", Property::When::always)
      .value("AT_THE_END", Property::When::at_the_end)
      .value("EVENTUALLY_ALWAYS", Property::When::eventually_always);
  nb::class_<NodeAtMoment>(module, "NodeView", "One node as an onlooker sees it.")
      .def_prop_ro(
          "state", [](View at) { return at.node().state; }, "Its fields. They are only to be read.")
      .def_prop_ro(
          "running", [](View at) { return at.view().running; }, "False while it is crashed.")
      .def_prop_ro("leads", [](View at) { return at.view().leads(); })
      .def_prop_ro("follows", [](View at) { return at.view().follows(); })
      .def_prop_ro("leader", &NodeAtMoment::leader, "The identity of the leader that it names, or None.")
      .def_prop_ro(
          "term", [](View at) { return at.view().standing.epoch; }, "In which it leads or follows.")
      .def_prop_ro("identity", [](View at) { return at.node().identity; })
      .def_prop_ro("weight", [](View at) { return at.node().weight; })
      .def_prop_ro("neighbours", &NodeAtMoment::neighbours, "Their views, by port.")
      .def("__repr__", &NodeAtMoment::text);
}

}  // namespace elect::python
