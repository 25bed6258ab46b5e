// Specifications that are stated in Python, and the nodes as they see them.
#pragma once

#include <nanobind/nanobind.h>

#include <deque>
#include <functional>
#include <string>

#include "elect/protocol/specification.hpp"

namespace elect::python {

namespace nb = nanobind;

/// Keeps what the properties of its specification point to.
class StatedSpecification {
 public:
  /// From a `Specification` of specification.py.
  explicit StatedSpecification(nb::handle stated);
  StatedSpecification(const StatedSpecification&) = delete;

  const Specification& specification() const { return specification_; }

 private:
  struct Condition {
    std::string name;
    nb::object holds;
  };

  static Breach find_breach(const AllNodes& nodes, const Property& property);

  std::deque<Condition> conditions_;
  Specification specification_;
};

/// A `NodeView` of each node as it is now. `state_of` gives its `state`.
nb::list view_nodes(const AllNodes& nodes, const std::function<nb::object(NodeIndex)>& state_of);

void bind_specification(nb::module_& module);

}  // namespace elect::python
