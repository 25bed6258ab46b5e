#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <set>

#include "elect/engine/simulate/simulate.hpp"
#include "elections/elections.hpp"

namespace elect {
namespace {

using testing::ElementsAre;

struct FaultRun {
  Election election;
  RunResult result;
  std::vector<Recovery> recoveries;

  FaultRun(const std::string& source, const ElectionOptions& options)
      : election(prepare(source, options)),
        result(run_election(election, 0)),
        recoveries(result.outcome.recoveries) {
    EXPECT_EQ(result.failure, std::nullopt)
        << source << " --faults " << options.faults.text() << " --seed " << *options.seed;
  }

  NodeIndex leader(std::size_t row) const {
    EXPECT_EQ(recoveries.at(row).leaders.size(), 1);
    return recoveries[row].leaders.at(0);
  }
};

/// From the faults alone, without the notices and reports that the verdict rests on.
std::vector<NodeIndex> parts_after(const Network& network, const std::vector<Fault>& faults) {
  using Kind = Fault::Kind;
  std::set<std::pair<NodeIndex, NodeIndex>> cut;
  std::vector<bool> off(network.node_count());
  for (const auto& [time, kind, nodes] : faults) {
    if (kind == Kind::down) cut.insert(std::minmax(nodes[0], nodes[1]));
    if (kind == Kind::up) cut.erase(std::minmax(nodes[0], nodes[1]));
    if (kind == Kind::merge) cut.clear();
    if (kind == Kind::crash || kind == Kind::boot) off[nodes.at(0)] = kind == Kind::crash;
    for (NodeIndex other = 0; kind == Kind::partition && other < off.size(); ++other) {
      if (std::ranges::count(nodes, other) != 0) continue;
      for (const NodeIndex node : nodes) cut.insert(std::minmax(node, other));
    }
  }
  std::vector<NodeIndex> part(off.size(), no_node);
  const auto paint = [&](const auto& self, NodeIndex node, NodeIndex colour) -> void {
    if (off[node] || part[node] != no_node) return;
    part[node] = colour;
    for (const Link& link : network.links(node)) {
      if (!cut.contains(std::minmax(node, link.neighbour))) self(self, link.neighbour, colour);
    }
  };
  for (NodeIndex node = 0; node < off.size(); ++node) paint(paint, node, node);
  return part;
}

TEST(Recovery, RandomFaultsEndWithOneLeaderInEachPart) {
  const std::uint64_t runs = std::getenv("ELECT_VERIFY") != nullptr ? 100'000 : 1000;
  for (std::uint64_t seed = 0; seed < runs && !HasFailure(); ++seed) {
    SplitMix random(seed);
    const std::uint64_t nodes = 1 + random.below(random.below(2) == 0 ? 8 : 50);
    const std::uint64_t edges = std::min(nodes - 1 + random.below(2 * nodes), nodes * (nodes - 1) / 2);
    const std::array delays{"exp:1", "const:1", "uniform:0,2", "0"};
    const FaultRun run(fmt::format("random:{},{}", nodes, edges),
                       {.delay = delays[random.below(delays.size())],
                        .faults = std::to_string(1 + random.below(20)),
                        .seed = seed});

    const auto part = parts_after(run.election.network(), run.election.instance(0).scenario().faults->faults);
    std::set<NodeIndex> parts(part.begin(), part.end());
    parts.erase(no_node);
    std::multiset<NodeIndex> led;
    for (const NodeIndex leader : run.recoveries.back().leaders) led.insert(part[leader]);
    EXPECT_TRUE(std::ranges::equal(led, parts)) << "seed " << seed;
  }
}

TEST(Recovery, NodesThatBootInAnyOrderAgree) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SplitMix random(seed);
    std::string script;
    for (int node = 0; node < 6; ++node)
      script += fmt::format("0 crash {0}; {1} boot {0};", node, 1 + random.below(8));
    const FaultRun run("grid:3x2", {.faults = script, .seed = seed});
    EXPECT_EQ(run.recoveries.back().leaders.size(), 1);
  }
}

TEST(Recovery, ASittingLeaderStays) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const NodeIndex leader = FaultRun("clique:6", {.faults = "0", .seed = seed}).leader(0);
    const FaultRun run(
        "clique:6",
        {.faults = fmt::format("1000 reboot {0}; 2000 reset {0}; 3000 flap {0} {1}; 4000 reelect {0};"
                               "5000 crash {0}; 6000 boot",
                               (leader + 1) % 6, leader),
         .seed = seed});
    for (std::size_t row = 0; row < run.recoveries.size(); ++row) EXPECT_EQ(run.leader(row), leader);
    simulate(run.election.instance(0), unbounded, [&](const Observation& seen) {
      EXPECT_TRUE(seen.node != leader || seen.time < 1000 || seen.state.view.leads());
    });
  }
}

TEST(Recovery, InAMergeTheLargerPartsLeaderStays) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const FaultRun run("ring:7", {.faults = "0 partition 0 1 2; 1000 merge", .seed = seed});
    ASSERT_THAT(run.recoveries[0].leaders, ElementsAre(testing::Lt(3), testing::Ge(3)));
    EXPECT_EQ(run.leader(1), run.recoveries[0].leaders[1]);
  }
}

std::string repeated(std::string_view fault, int times) {
  std::string script;
  for (int i = 1; i <= times; ++i) script += fmt::format("{} {};", 1000 * i, fault);
  return script;
}

TEST(Recovery, RotationsAreFairAndFollowTheWeights) {
  for (const char* weights : {"", "degree"}) {
    const FaultRun run("star:5", {.weights = weights, .faults = repeated("rotate", 4000), .seed = 1});
    std::vector<std::uint64_t> turns(5), pairs(25);
    for (std::size_t row = 0; row < run.recoveries.size(); ++row) ++turns[run.leader(row)];
    for (std::size_t row = 1; row < run.recoveries.size(); row += 2)
      ++pairs[5 * run.leader(row - 1) + run.leader(row)];
    const auto share = [&](std::size_t node) { return run.election.fair_share(node); };
    EXPECT_GT(test_shares(turns, share).value().p, significance);
    EXPECT_GT(
        test_shares(pairs, [&](std::size_t pair) { return share(pair / 5) * share(pair % 5); }).value().p,
        significance);
    EXPECT_EQ(test_uniform(turns).value().p < overwhelming, *weights != 0);
  }
}

TEST(Recovery, AResigningLeaderIsReplacedByAnyOtherAlike) {
  const FaultRun run("path:4", {.faults = repeated("resign", 3000), .seed = 1});
  std::vector<std::uint64_t> steps(3);
  for (std::size_t row = 1; row < run.recoveries.size(); ++row) {
    ASSERT_NE(run.leader(row), run.leader(row - 1));
    ++steps[(4 + run.leader(row) - run.leader(row - 1)) % 4 - 1];
  }
  EXPECT_GT(test_uniform(steps).value().p, significance);
  EXPECT_EQ(FaultRun("path:1", {.faults = "10 resign", .seed = 1}).leader(1), 0);
}

// On a ring with delay 1, every node has sent two notices of the epoch and a token by time 1.
TEST(Recovery, MessagesBelongToTheRowOfTheirTime) {
  const FaultRun run("ring:20", {.delay = "const:1", .faults = "0.5 repeat 0 1; 1000 repeat 0 1", .seed = 1});
  EXPECT_EQ(run.recoveries[0].messages, 3 * 20);
  EXPECT_EQ(run.recoveries[1].messages, run.result.outcome.sent() - 3 * 20);
  EXPECT_EQ(run.recoveries[2].messages, 0);
}

// Two nodes, delay 1, both boot at 0. The survivor hears of the crash one delay later, and is then alone.
TEST(Recovery, TakesTheTimeAndMessagesOfItsOwnElection) {
  const FaultRun run("path:2", {.delay = "const:1", .faults = "100 crash leader", .seed = 1});
  EXPECT_EQ(run.leader(1), 1 - run.leader(0));
  EXPECT_EQ(run.recoveries[1].duration, 1);
  EXPECT_EQ(run.recoveries[1].messages, 0);
  EXPECT_EQ(run.recoveries[0].messages, run.result.outcome.messages + run.result.outcome.announcements);
}

}  // namespace
}  // namespace elect
