#include "elect/catalog/catalog.hpp"

namespace elect {

Algorithm fair_algorithm();
Algorithm fair_timed_algorithm();
Algorithm kkm_algorithm();
Algorithm attiya_algorithm();
Algorithm chang_roberts_algorithm();
Algorithm peterson_algorithm();
Algorithm extinction_algorithm();
Algorithm steady_algorithm();

Catalog built_in_algorithms() {
  return {fair_algorithm(),          fair_timed_algorithm(), kkm_algorithm(),        attiya_algorithm(),
          chang_roberts_algorithm(), peterson_algorithm(),   extinction_algorithm(), steady_algorithm()};
}

}  // namespace elect
