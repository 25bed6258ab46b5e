// The seconds that one small run takes from C++, with its set-up: library_run NET ALGORITHM
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "elect/catalog/catalog.hpp"
#include "elect/io/load.hpp"

int main(int argc, char** argv) {
  using namespace elect;
  using Clock = std::chrono::steady_clock;
  if (argc != 3) return 2;
  constexpr int rounds = 200, calls = 50;
  const Catalog catalog = built_in_algorithms();
  double fastest = INFINITY;
  for (int round = 0; round < rounds; ++round) {
    const auto start = Clock::now();
    for (int call = 0; call < calls; ++call) {
      const auto network = std::make_shared<const Network>(load_network(argv[1]).network);
      if (run_election(prepare_election(catalog, network, {.algorithm = argv[2], .seed = 1}), 0).failure)
        return 1;
    }
    fastest = std::min(fastest, std::chrono::duration<double>(Clock::now() - start).count() / calls);
  }
  fmt::print("{}\n", fastest);
}
