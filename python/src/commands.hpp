// run, trials, sweep, exact and check. Each takes a Graph or a source, and the command's options as keywords.
#pragma once

#include <nanobind/nanobind.h>

namespace elect::python {

void bind_commands(nanobind::module_& module);

}  // namespace elect::python
