#pragma once

#include <nanobind/nanobind.h>

#include "elect/catalog/algorithm.hpp"

namespace elect::python {

/// The catalogue's entry for a Python class, from its `Declaration`. Whatever runs, copies or destroys it
/// needs the GIL.
Algorithm python_algorithm(nanobind::handle declaration);

/// A second base of such an entry's AnyProtocol.
class GuestObjects {
 public:
  virtual nanobind::handle state_object(const Memory& state) const = 0;

  /// Null for a message of the toolkit's own.
  virtual nanobind::handle message_object(const Memory& message) const = 0;
  virtual nanobind::object copy(nanobind::handle message) const = 0;

  /// Frees the objects of a run, whose states and messages must not be used again.
  virtual void forget_run() const = 0;

 protected:
  ~GuestObjects() = default;
};

void bind_enumerations(nanobind::module_& module);

}  // namespace elect::python
