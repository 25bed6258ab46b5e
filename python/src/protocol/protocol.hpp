#pragma once

#include <nanobind/nanobind.h>

#include "elect/catalog/algorithm.hpp"

namespace elect::python {

/// The catalogue's entry for a protocol written as a Python class. Whatever runs, copies or destroys it needs
/// the GIL.
Algorithm python_algorithm(nanobind::handle protocol_class);

void bind_node(nanobind::module_& module);
void bind_set_layout(nanobind::module_& module);

}  // namespace elect::python
