// A run in which the caller decides what happens next. elect/_stepper.py gives it the user's own nodes.
#pragma once

#include <nanobind/nanobind.h>

namespace elect::python {

void bind_stepper(nanobind::module_& module);

}  // namespace elect::python
