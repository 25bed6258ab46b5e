#include <gtest/gtest.h>

#include "elect/support/error.hpp"
#include "elections/any_election.hpp"

namespace elect {
namespace {

void check_largest_initiator_wins(const std::string& algorithm, const std::string& family) {
  const Network network = any_network_for(family);
  const Election election = prepare(network, any_schedule(algorithm, "auto", pick(1, network.node_count())));
  for_each_checked_trial(
      election, [](const Outcome& outcome, const auto& initiators, const auto& identities) {
        RC_ASSERT(outcome.leader ==
                  std::ranges::max(initiators, {}, [&](NodeIndex node) { return identities[node]; }));
      });
}

TEST(ChangRoberts, ElectsTheLargestInitiator) {
  EXPECT_TRUE(rc::check([] { check_largest_initiator_wins("chang-roberts", "ring"); }));
}

TEST(ChangRoberts, CostsWhatTheBookSays) {
  const auto messages = [](const char* ids) {
    return run_trials(prepare("ring:20", {.algorithm = "chang-roberts", .ids = ids}), {.trials = 20'000})
        .sums.messages;
  };
  EXPECT_EQ(messages("ascending").max, 2 * 20 - 1);
  EXPECT_EQ(messages("descending").min, 20 * 21 / 2);
  const Moments random = messages("random");
  EXPECT_NEAR(random.mean, 20 * 3.597739657, 4 * std::sqrt(*random.variance() / 20'000));  // N H(N)
}

TEST(Extinction, ElectsTheLargestInitiator) {
  EXPECT_TRUE(rc::check([] { check_largest_initiator_wins("extinction", "dfs"); }));
}

TEST(Extinction, ALoneWaveCrossesEachEdgeOnceEachWay) {
  const Outcome outcome =
      run_election(prepare("random:20,50", {.algorithm = "extinction", .initiators = "3"}), 0).outcome;
  EXPECT_EQ(outcome.messages, 100);
  EXPECT_EQ(outcome.announcements, 19);
}

TEST(Peterson, HalvesTheActiveNodesAtTwoLapsARound) {
  EXPECT_TRUE(rc::check([] {
    const Network ring = any_network_for("ring");
    ElectionOptions options = any_schedule("peterson", "auto", pick(1, ring.node_count()));
    options.reorder = false;
    for_each_checked_trial(prepare(ring, options),
                           [&](const Outcome& outcome, const auto& initiators, const auto&) {
                             const unsigned rounds = outcome.phases();
                             RC_ASSERT(outcome.counts[0][0] == initiators.size());
                             for (unsigned round = 1; round < rounds; ++round)
                               RC_ASSERT(outcome.counts[round][0] <= outcome.counts[round - 1][0] / 2);
                             RC_ASSERT(outcome.messages == (2 * rounds - 1) * ring.node_count());
                           });
  }));
}

TEST(Classics, RefuseWhatTheyDoNotAssume) {
  EXPECT_THROW(prepare("ring:5", {.algorithm = "peterson", .reorder = true}), InputError);
  EXPECT_THROW(prepare("path:5", {.algorithm = "peterson"}), InputError);
  EXPECT_THROW(prepare("clique:5", {.algorithm = "chang-roberts"}), InputError);
}

TEST(Classics, WorkOnOneAndTwoNodes) {
  for (const char* algorithm : {"attiya", "chang-roberts", "peterson", "extinction"}) {
    for (const char* source : {"ring:1", "ring:2"}) {
      EXPECT_EQ(run_trials(prepare(source, {.algorithm = algorithm}), {.trials = 100}).sums.failures(), 0)
          << algorithm << source;
    }
  }
}

}  // namespace
}  // namespace elect
