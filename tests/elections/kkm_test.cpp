// Numbers of lemmas and theorems are those of Tel's Introduction to Distributed Algorithms.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "elections/any_election.hpp"

namespace elect {
namespace {

/// Checks Lemma 7.22 and each level's cost, and returns the number of token messages.
std::uint64_t checked_token_messages(const Outcome& outcome, std::uint64_t initiators, std::uint64_t hops,
                                     NodeIndex nodes) {
  RC_ASSERT(outcome.counts[0][0] == initiators);
  std::uint64_t total = 0;
  for (unsigned level = 0; level < outcome.phases(); ++level) {
    const auto [tokens, annexes, chases, unused] = outcome.counts[level];
    const std::uint64_t next = outcome.counts[level + 1][0];
    RC_ASSERT(next <= tokens / 2);
    RC_ASSERT((next >= 1) == (tokens > 1));
    RC_ASSERT(chases <= nodes);
    RC_ASSERT(annexes <= hops);
    total += annexes + chases;
  }
  return total;
}

class Traversal : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Each, Traversal,
                         testing::Values("ring", "clique", "torus", "hypercube", "dfs", "tarry"));

void check_elections(const std::string& algorithm, const std::string& traversal) {
  const Network network = any_network_for(traversal);
  const NodeIndex nodes = network.node_count();
  const bool needs_no_tokens = algorithm == "fair" && recognise(network).tree;
  const int initiators = needs_no_tokens || pick(0, 2) == 0 ? nodes : pick(1, nodes);
  const Election election = prepare(network, any_schedule(algorithm, traversal, initiators));
  const std::uint64_t limit = traversal == "clique" ? 2 * nodes : hops_of_traversal(traversal, network);
  const auto theorem_7_24 =
      static_cast<std::uint64_t>(1 + std::floor(std::log2(initiators))) * (limit + nodes);

  const auto engine = election.engine();
  for (int trial = 0; trial < 40; ++trial) {
    const Outcome& outcome = engine->run(trial);
    assert_all_know_one_leader(outcome, nodes);
    RC_ASSERT(outcome.messages <= election.plan.message_bound);
    if (needs_no_tokens) continue;
    const std::uint64_t token_messages = checked_token_messages(outcome, initiators, limit, nodes);
    RC_ASSERT(token_messages <= theorem_7_24);
    for (const auto& [tokens, annexes, chases, unused] : outcome.counts) {
      RC_ASSERT(traversal != "clique" || chases <= 3 * tokens);
    }
    if (algorithm == "kkm") {
      RC_ASSERT(outcome.messages == token_messages);
      RC_ASSERT(election.plan.message_bound == theorem_7_24);
    }
  }
}

TEST_P(Traversal, KkmElectsWithinItsBounds) {
  EXPECT_TRUE(rc::check([] { check_elections("kkm", GetParam()); }));
}

TEST_P(Traversal, FairElectsOnKkmsTree) {
  EXPECT_TRUE(rc::check([] { check_elections("fair", GetParam()); }));
}

TEST_P(Traversal, ALoneInitiatorWinsAfterExactlyOneTraversal) {
  EXPECT_TRUE(rc::check([] {
    const Network network = any_network_for(GetParam());
    const NodeIndex initiator = pick(0, network.node_count() - 1);
    ElectionOptions options = any_schedule("kkm", GetParam(), 1);
    options.initiators = network.name(initiator);
    const Outcome outcome = run_election(prepare(network, options), 0).outcome;
    assert_all_know_one_leader(outcome, network.node_count());
    RC_ASSERT(outcome.leader == initiator);
    RC_ASSERT(outcome.messages == hops_of_traversal(GetParam(), network));
  }));
}

TEST_P(Traversal, AttiyaElectsAnInitiatorWithinItsBound) {
  EXPECT_TRUE(rc::check([] {
    const Network network = any_network_for(GetParam());
    const Election election =
        prepare(network, any_schedule("attiya", GetParam(), pick(1, network.node_count())));
    for_each_checked_trial(
        election, [&](const Outcome& outcome, const std::vector<NodeIndex>& initiators, const auto&) {
          RC_ASSERT(outcome.announcements == network.node_count() - 1);
          RC_ASSERT(std::ranges::count(initiators, outcome.leader) == 1);
        });
  }));
}

TEST(Attiya, BoundIsTheSumOverItsWalks) {
  // Walks of 6, 3, 2, 1, 1, 1 hops on the ring and twice that on the clique. The grid has 14 ports, and 14,
  // 7, 3, 1, 1, 1.
  EXPECT_EQ(prepare("ring:6", {.algorithm = "attiya"}).plan.message_bound, 6 + 4 * 8 + 5);
  EXPECT_EQ(prepare("clique:6", {.algorithm = "attiya"}).plan.message_bound, 12 + 4 * 16 + 5);
  EXPECT_EQ(prepare("grid:3x2", {.algorithm = "attiya"}).plan.message_bound, 14 + 4 * 13 + 5);
}

TEST(Constructions, StayUnderTheirBoundsUpTo4096Nodes) {
  for (const char* source : {"ring:64", "ring:4096", "clique:64", "clique:4096", "torus:8x8", "torus:64x64",
                             "hypercube:6", "hypercube:12"}) {
    const auto network = std::make_shared<const Network>(generate(source));
    const double nodes = network->node_count();
    const bool clique = source[0] == 'c';
    for (const std::string algorithm : {"kkm", "attiya"}) {
      SCOPED_TRACE(algorithm + " on " + source);
      const Election election =
          prepare_election(built_in_algorithms(), network, {.algorithm = algorithm, .seed = 1});
      const Sums sums = run_trials(election, {.trials = 4, .threads = 1}).sums;
      EXPECT_EQ(sums.failures(), 0);
      if (algorithm != "kkm") continue;
      EXPECT_LE(sums.messages.max, (1 + std::log2(nodes)) * (clique ? 3 : 2) * nodes);
      // 2N annexes on each of 1 + log2 N levels, and three hops for each of under 2N tokens that chase.
      EXPECT_LE(sums.messages.max, clique ? 2 * nodes * std::log2(nodes) + 8 * nodes : HUGE_VAL);
    }
  }
}

TEST_P(Traversal, TheRepairChangesNothingUnderFifo) {
  EXPECT_TRUE(rc::check([] {
    const Network network = any_network_for(GetParam());
    ElectionOptions options = any_schedule("kkm", GetParam(), pick(1, network.node_count()));
    options.reorder = false;
    const auto repaired = sample(prepare(network, options), 20);
    options.as_printed = true;
    const auto printed = sample(prepare(network, options), 20);
    for (std::size_t trial = 0; trial < printed.size(); ++trial) {
      RC_ASSERT(printed[trial].winner != Sample::none);
      RC_ASSERT(printed[trial].winner == repaired[trial].winner);
      RC_ASSERT(printed[trial].messages == repaired[trial].messages);
    }
  }));
}

TEST(Kkm, AsPrintedFailsWhenMessagesOvertake) {
  for (const char* source : {"ring:2", "ring:5", "clique:4", "torus:3x3", "hypercube:3", "random:8,12"}) {
    const Election election = prepare(source, {.algorithm = "kkm", .reorder = true, .as_printed = true});
    EXPECT_GT(run_trials(election, {.trials = 2000}).sums.failures(), 0) << source;
  }
}

/// Each node's ports lead to the others in increasing position.
Network sorted_clique(NodeIndex nodes) {
  std::vector<Edge> edges;
  for (NodeIndex from = 0; from < nodes; ++from) {
    for (NodeIndex to = from + 1; to < nodes; ++to) edges.push_back({from, to});
  }
  return {nodes, edges};
}

TEST(Kkm, MatchesAnExhaustiveSearchWhereFifoLeavesOneResult) {
  const struct {
    std::string family, identities;
    std::uint64_t messages;
    char winner;
  } rows[] = {
      {"ring", "01", 5, '1'},       {"ring", "012", 7, '1'},     {"ring", "0123", 9, '1'},
      {"ring", "01234", 11, '1'},   {"ring", "012345", 13, '1'}, {"ring", "210", 8, '2'},
      {"ring", "3210", 11, '3'},    {"ring", "43210", 14, '4'},  {"ring", "543210", 17, '5'},
      {"ring", "0213", 16, '3'},    {"ring", "031425", 23, '4'}, {"sorted", "01", 5, '1'},
      {"sorted", "012", 8, '1'},    {"clique", "012", 8, '1'},   {"clique", "0123", 11, '1'},
      {"clique", "01234", 14, '1'},
  };
  for (const auto& [family, identities, messages, winner] : rows) {
    for (const bool as_printed : {false, true}) {
      SCOPED_TRACE(family + " " + identities);
      const NodeIndex nodes = identities.size();
      const Election election =
          prepare(family == "sorted" ? sorted_clique(nodes) : generate(sized_generator(family, nodes)),
                  {.algorithm = "kkm",
                   .traversal = family == "ring" ? "ring" : "clique",
                   .ids = fmt::format("{}", fmt::join(identities, ",")),
                   .as_printed = as_printed});
      const TrialsResult result = run_trials(election, {.trials = 1000});
      EXPECT_EQ(result.sums.messages.min, messages);
      EXPECT_EQ(result.sums.messages.max, messages);
      EXPECT_EQ(result.wins[identities.find(winner)], 1000);
    }
  }
}

}  // namespace
}  // namespace elect
