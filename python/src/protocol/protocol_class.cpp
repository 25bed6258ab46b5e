#include "protocol_class.hpp"

#include <nanobind/stl/string.h>

#include "protocol.hpp"

namespace elect::python {

void bind_enumerations(nb::module_& module) {
  nb::enum_<NetworkClass>(module, "NetworkClass")
      .value("CONNECTED", NetworkClass::connected)
      .value("TREE", NetworkClass::tree)
      .value("POLYOMINOID", NetworkClass::polyominoid)
      .value("RING", NetworkClass::ring)
      .value("ORIENTED_RING", NetworkClass::oriented_ring)
      .value("CLIQUE", NetworkClass::clique)
      .value("TORUS", NetworkClass::torus)
      .value("HYPERCUBE", NetworkClass::hypercube);
  nb::enum_<Start>(module, "Start")
      .value("INITIATORS", Start::initiators)
      .value("WOKEN", Start::woken)
      .value("EVERYONE", Start::everyone);
  nb::enum_<Form>(module, "Form")
      .value("CONSTANT", Form::constant)
      .value("TUPLE", Form::tuple)
      .value("LIST", Form::list)
      .value("DICT", Form::dict)
      .value("SET", Form::set)
      .value("FROZEN_RECORD", Form::frozen_record)
      .value("RECORD", Form::record)
      .value("OTHER", Form::other);
}

void Raised::add_note(const std::string& note) const {
  value().attr("add_note")(nb::bytes(note.data(), note.size()).attr("decode")("utf-8", "replace"));
}

ProtocolClass::ProtocolClass(nb::object declaration)
    : declaration_(std::move(declaration)),
      class_(declaration_.attr("protocol")),
      assumes_{nb::cast<NetworkClass>(declaration_.attr("network")),
               nb::cast<bool>(declaration_.attr("identities")), nb::cast<bool>(declaration_.attr("fifo")),
               nb::cast<Start>(declaration_.attr("starts"))},
      has_timer_(nb::cast<bool>(declaration_.attr("has_timer"))),
      handler_names_{checked(PyUnicode_InternFromString("on_start")),
                     checked(PyUnicode_InternFromString("on_timer")),
                     checked(PyUnicode_InternFromString("on_message"))} {}

nb::object ProtocolClass::call(Actor& actor, const Surroundings& surroundings, const Cause& cause,
                               nb::handle message, std::vector<Deed>& deeds) {
  deeds.clear();
  const nb::object& name = handler_names_[static_cast<std::size_t>(cause.stimulus)];
  const bool receives = cause.stimulus == Stimulus::message;
  const nb::int_ port(receives ? cause.in : 0);
  nb::object node = spare_node_.is_valid() ? std::move(spare_node_) : nb::cast(NodeHandle{});
  const std::array arguments{actor.object.ptr(), node.ptr(), port.ptr(), message.ptr()};

  const NodeHandle::Call call{*this, surroundings, actor, deeds};
  nb::inst_ptr<NodeHandle>(node)->call = &call;
  nb::object rule =
      nb::steal(PyObject_VectorcallMethod(name.ptr(), arguments.data(), receives ? 4 : 2, nullptr));
  nb::inst_ptr<NodeHandle>(node)->call = nullptr;
  // A handle that somebody kept must stay dead.
  if (Py_REFCNT(node.ptr()) == 1) spare_node_ = std::move(node);

  if (rule.is_valid()) {
    if (rule.is_none() || PyUnicode_Check(rule.ptr())) return rule;
    PyErr_Format(PyExc_TypeError, "%U returned %R; a handler returns None, or a few words on what it did",
                 name.ptr(), rule.ptr());
  }
  nb::python_error error;
  throw Raised(std::move(error), cause,
               receives ? nb::cast<std::string>(declaration_.attr("describe")(message)) : "");
}

const char* ProtocolClass::keep(nb::handle text) {
  if (text.is_none()) return nullptr;
  const nb::object utf8 = checked(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "replace"));
  return texts_.emplace(nb::borrow<nb::bytes>(utf8).c_str()).first->c_str();
}

}  // namespace elect::python
