#pragma once

#include <nanobind/nanobind.h>

#include <memory>

#include "elect/catalog/catalog.hpp"

namespace elect::python {

namespace nb = nanobind;

/// What `algorithm=` stands for.
struct AlgorithmChoice {
  std::shared_ptr<const Catalog> catalog;
  nb::object name;            ///< For --algorithm: None, a name or, in a sweep, a list of names.
  bool calls_python = false;  ///< Then the call keeps the GIL, and uses only the caller's thread.
};

/// From None, a name, or a list of names and `Declaration`s.
AlgorithmChoice choose_algorithm(nb::handle algorithm);

}  // namespace elect::python
