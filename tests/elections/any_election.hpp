// Random networks and schedules for property tests.
#pragma once

#include <fmt/format.h>
#include <rapidcheck.h>

#include "elect/support/split_mix.hpp"
#include "elections/elections.hpp"

namespace elect {

inline int pick(int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }

/// The same graph with its ports in any order, as a file might give it.
inline Network with_shuffled_ports(const Network& network, std::uint64_t seed) {
  std::vector<Edge> edges;
  for (NodeIndex node = 0; node < network.node_count(); ++node) {
    for (const Link& link : network.links(node)) {
      if (node < link.neighbour) edges.push_back({node, link.neighbour});
    }
  }
  SplitMix(seed).shuffle_front(std::span(edges), edges.size());
  return {network.node_count(), edges};
}

inline Network any_network_for(const std::string& traversal) {
  if (traversal == "torus") return generate(sized_generator("torus", pick(2, 6)));
  if (traversal == "hypercube") return generate(sized_generator("hypercube", pick(1, 5)));
  const int seed = pick(0, 1'000'000);
  if (traversal == "ring" || traversal == "clique") {
    const Network network = generate(sized_generator(traversal, pick(2, traversal == "ring" ? 40 : 14)));
    return seed % 2 == 0 ? network : with_shuffled_ports(network, seed);
  }
  const int nodes = pick(2, 30);
  const int edges = pick(nodes - 1, std::min(3 * nodes, nodes * (nodes - 1) / 2));
  return with_shuffled_ports(generate(fmt::format("random:{},{}", nodes, edges), seed), seed);
}

inline ElectionOptions any_schedule(const std::string& algorithm, const std::string& traversal,
                                    int initiators) {
  return {.algorithm = algorithm,
          .traversal = traversal,
          .ids = *rc::gen::element<std::string>("random", "random", "ascending", "descending"),
          .initiators = fmt::format("random:{}", initiators),
          .delay = *rc::gen::element<std::string>("exp:1", "exp:1e-9", "0", "const:1", "uniform:0,1",
                                                  "uniform:1,1.1"),
          .reorder = pick(0, 1) == 1,
          .seed = pick(0, 1'000'000)};
}

inline std::uint64_t hops_of_traversal(const std::string& traversal, const Network& network) {
  if (traversal == "dfs" || traversal == "tarry") return 2 * std::uint64_t{network.edge_count()};
  return traversal == "clique" ? 2 * (network.node_count() - 1) : network.node_count();
}

inline void assert_all_know_one_leader(const Outcome& outcome, NodeIndex nodes) {
  RC_ASSERT(!outcome.failure);
  RC_ASSERT(outcome.leader < nodes);
  RC_ASSERT(outcome.second_leader == no_node);
  RC_ASSERT(outcome.misinformed == no_node);
  RC_ASSERT(outcome.followers == nodes - 1);
  RC_ASSERT(outcome.announcements == nodes - 1);
}

/// Verifies some trials, and gives each to `check` with its initiators and identities.
void for_each_checked_trial(const Election& election, auto check) {
  const auto engine = election.engine();
  std::vector<NodeIndex> initiators;
  std::vector<Identity> identities;
  for (int trial = 0; trial < 40; ++trial) {
    const Outcome& outcome = engine->run(trial);
    RC_ASSERT(outcome.failure.value_or("").empty());
    election.scenario->draw_initiators(trial, initiators);
    election.scenario->draw_identities(trial, identities);
    check(outcome, initiators, identities);
  }
}

}  // namespace elect
