#include "algorithm_choice.hpp"

namespace elect::python {

AlgorithmChoice choose_algorithm(nb::handle algorithm) {
  static const auto built_in = std::make_shared<const Catalog>(built_in_algorithms());
  return {built_in, nb::borrow(algorithm)};
}

}  // namespace elect::python
