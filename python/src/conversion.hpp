// Networks from Python's own objects, by the rules that the file readers share.
#pragma once

#include <nanobind/nanobind.h>

namespace elect::python {

void bind_conversion(nanobind::module_& module);

}  // namespace elect::python
