#include "elect/catalog/catalog.hpp"

namespace elect {

Algorithm fair_algorithm();
Algorithm fair_timed_algorithm();
Algorithm kkm_algorithm();

Catalog built_in_algorithms() { return {fair_algorithm(), fair_timed_algorithm(), kkm_algorithm()}; }

}  // namespace elect
