#pragma once

#include <nanobind/nanobind.h>

#include <memory>
#include <string>

#include "elect/io/load.hpp"

namespace elect::python {

namespace nb = nanobind;

/// A network, with the Python objects that its nodes stand for.
struct Graph {
  std::shared_ptr<const Network> network;
  std::string source;
  nb::object objects = nb::none();  ///< A list by node index. Without it, a node is its name or number.

  nb::object node(NodeIndex index) const;
};

Graph load_graph(const std::string& source, const LoadOptions& options);

void bind_graph(nb::module_& module);

}  // namespace elect::python
