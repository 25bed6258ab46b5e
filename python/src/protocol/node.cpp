// What a handler can do with its `node`.
#include <fmt/format.h>

#include <stdexcept>

#include "protocol.hpp"
#include "protocol_class.hpp"

namespace elect::python {
namespace {

const NodeHandle::Call& call_of(const NodeHandle& node) {
  if (node.call != nullptr) return *node.call;
  throw std::runtime_error(
      "this node was kept from a handler that has returned; use the node that each handler is given");
}

Port existing_port(const NodeHandle::Call& call, nb::handle number) {
  if (PyIndex_Check(number.ptr()) == 0) {
    throw nb::type_error(fmt::format("a port is a whole number, not {}", nb::repr(number).c_str()).c_str());
  }
  const Py_ssize_t port = PyNumber_AsSsize_t(number.ptr(), nullptr);
  if (port == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  const Port degree = call.surroundings.degree;
  if (port >= 0 && port < Py_ssize_t{degree}) return static_cast<Port>(port);
  throw std::out_of_range(fmt::format("there is no port {}: this node has {}", nb::repr(number).c_str(),
                                      degree == 0   ? "none"
                                      : degree == 1 ? "only port 0"
                                                    : fmt::format("ports 0 to {}", degree - 1)));
}

void require_declared(bool declared, const char* complaint) {
  if (!declared) throw std::invalid_argument(complaint);
}

Port node_degree(const NodeHandle& node) { return call_of(node).surroundings.degree; }

nb::object node_ports(const NodeHandle& node) {
  return nb::handle(reinterpret_cast<PyObject*>(&PyRange_Type))(node_degree(node));
}

Identity node_identity(const NodeHandle& node) {
  const auto& call = call_of(node);
  require_declared(call.protocol.assumes().identities,
                   "a protocol that reads node.identity must declare identities = True");
  return call.surroundings.identity;
}

const char* node_direction(const NodeHandle& node, nb::handle port) {
  constexpr std::array names{"east", "south", "west", "north"};
  const auto& call = call_of(node);
  require_declared(call.protocol.assumes().network == NetworkClass::polyominoid,
                   "a protocol that calls node.direction() must declare network = 'polyominoid'");
  return names[static_cast<std::size_t>(call.surroundings.direction(existing_port(call, port)))];
}

double node_random(const NodeHandle& node) {
  const auto& call = call_of(node);
  return unit_uniform(call.surroundings.random({.index = call.actor.draws++}));
}

void node_send(const NodeHandle& node, nb::handle port, nb::handle message) {
  const Port out = existing_port(call_of(node), port);
  nb::object copy;
  try {
    copy = call_of(node).protocol.copy(message);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_RecursionError)) throw;
    PyErr_SetString(PyExc_RecursionError, "this message is too deep to be copied; does it contain itself?");
    throw nb::python_error();
  }
  call_of(node).deeds.push_back({.kind = Deed::Kind::send, .port = out, .value = std::move(copy)});
}

void node_set_timer(const NodeHandle& node, double delay) {
  const auto& call = call_of(node);
  require_declared(call.protocol.has_timer(),
                   "a protocol that calls node.set_timer() needs on_timer(self, node)");
  if (!is_valid_timer(delay))
    throw std::invalid_argument(
        fmt::format("a timer's delay must be finite and not negative, not {}", delay));
  call.deeds.push_back({.kind = Deed::Kind::set_timer, .delay = delay});
}

void node_lead(const NodeHandle& node) { call_of(node).deeds.push_back({.kind = Deed::Kind::lead}); }

void node_fail(const NodeHandle& node, const nb::str& reason) {
  call_of(node).deeds.push_back({.kind = Deed::Kind::fail, .value = reason});
}

}  // namespace

void bind_node(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<NodeHandle>(module, "Node",
                         "What a handler can know and do. It is valid until that handler returns.")
      .def_prop_ro("degree", node_degree, "The number of ports.")
      .def_prop_ro("ports", node_ports, "range(degree)")
      .def_prop_ro("identity", node_identity, "A number that no other node has. Needs identities = True.")
      .def("direction", node_direction, "port"_a.none(),
           "'east', 'south', 'west' or 'north', on a polyominoid.")
      .def("random", node_random,
           "The node's next random number between 0 and 1, which follows from the seed.")
      .def("send", node_send, "port"_a.none(), "message"_a.none(), "Sends the message as it is now.")
      .def("set_timer", node_set_timer, "delay"_a, "Has on_timer called once, after the delay.")
      .def("lead", node_lead, "Wins the election. The other nodes are then told.")
      .def("fail", node_fail, "reason"_a, "Fails the election, for this reason.")
      .def("__repr__", [](const NodeHandle& /*node*/) { return "<node>"; });
}

}  // namespace elect::python
