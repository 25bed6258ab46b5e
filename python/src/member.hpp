// A node of a real network. elect/_member.py gives it its thread and the ways to wait for it.
#pragma once

#include <nanobind/nanobind.h>

namespace elect::python {

void bind_member(nanobind::module_& module);

}  // namespace elect::python
