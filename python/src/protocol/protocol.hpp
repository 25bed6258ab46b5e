#pragma once

#include <nanobind/nanobind.h>

#include "elect/catalog/algorithm.hpp"

namespace elect::python {

/// The catalogue's entry for a Python class, from its `Declaration`. Whatever runs, copies or destroys it
/// needs the GIL.
Algorithm python_algorithm(nanobind::handle declaration);

void bind_enumerations(nanobind::module_& module);
void bind_node(nanobind::module_& module);
void bind_set_layout(nanobind::module_& module);

}  // namespace elect::python
