#include <string>

#include "../values.hpp"
#include "protocol.hpp"

namespace elect::python {
namespace {

/// What decides the order of a set from now on, besides its elements: the slots that are in use or
/// once were, and where `pop` looks next. Python itself shows neither.
nb::object set_layout(nb::handle value) {
  if (!PyAnySet_Check(value.ptr())) throw nb::type_error("only a set has a layout");
  const auto* set = reinterpret_cast<const PySetObject*>(value.ptr());
  std::string slots;
  for (const setentry& entry : std::span(set->table, set->mask + 1))
    slots += entry.key == nullptr ? '.' : entry.hash == -1 ? '-' : '+';
  return to_str(slots + std::to_string(set->finger));
}

}  // namespace

void bind_set_layout(nb::module_& module) { module.def("set_layout", set_layout); }

}  // namespace elect::python
