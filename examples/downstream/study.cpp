// Runs one election on a network, then many: study [FILE or GENERATOR]
#include <iostream>
#include <memory>

#include "elect/catalog/catalog.hpp"
#include "elect/experiment/trials.hpp"
#include "elect/network/load.hpp"
#include "elect/support/error.hpp"

int main(int argc, char** argv) try {
  const auto network =
      std::make_shared<const elect::Network>(elect::load_network(argc > 1 ? argv[1] : "tree:12").network);
  const elect::Election election =
      elect::prepare_election(elect::built_in_algorithms(), network, {.algorithm = "fair", .seed = 7});

  const elect::RunResult run = elect::run_election(election, /*trial=*/0);
  if (run.failure) {
    std::cerr << *run.failure << '\n';
    return 1;
  }
  const elect::NodeIndex leader = run.outcome.leader;
  std::cout << network->name(leader) << " leads after " << run.outcome.messages << " messages\n";

  const elect::TrialsResult trials = elect::run_trials(election, {.trials = 10'000});
  std::cout << "it wins " << trials.wins[leader] << " of 10000 elections\n";
} catch (const elect::InputError& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
