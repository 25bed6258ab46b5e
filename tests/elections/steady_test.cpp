#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <map>
#include <set>

#include "elect/engine/simulate/simulate.hpp"
#include "elections/elections.hpp"
#include "elections/steady_variants.hpp"

namespace elect {
namespace {

using testing::ElementsAre;

struct FaultRun {
  Election election;
  Outcome outcome;
  const std::vector<Recovery>& recoveries = outcome.recoveries;

  FaultRun(const std::string& source, const ElectionOptions& options)
      : election(prepare(source, options)), outcome(run_election(election, 0).outcome) {
    EXPECT_EQ(outcome.failure, std::nullopt)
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

/// Holds a run to the promise of stability, from what its nodes report. The protocol's specification trusts
/// only links that never failed; this also trusts any that has been up since the network was last at rest.
class StabilityWatch {
 public:
  StabilityWatch(const Instance& instance, std::uint32_t min_members)
      : instance_(instance),
        network_(instance.network()),
        min_members_(min_members),
        nodes_(network_.node_count()) {}

  std::string failure;

  /// How often a node lost a link or heard of a new count, and kept its leader.
  std::uint64_t changes_survived = 0;

  void see(const Observation& seen) {
    Node& node = nodes_[seen.node];
    node.state = &seen.state;
    if (seen.step.wipes()) node = {node.state};
    if (seen.step.notice != nullptr && seen.step.notice->kind == FaultNotice::Kind::down)
      node.trusted.erase(seen.step.notice->port);
    if (seen.what.stimulus == Stimulus::timer) node.timers.erase(seen.what.timer);
    under_way_ -= seen.what.stimulus == Stimulus::message ? 1 : 0;
    for (const Action& action : seen.step.turn.actions) {
      under_way_ += std::holds_alternative<action::Send>(action) ? 1 : 0;
      if (const auto* set = std::get_if<action::SetTimer>(&action)) node.timers.insert(set->timer);
      if (const auto* cancel = std::get_if<action::CancelTimer>(&action)) node.timers.erase(cancel->timer);
      if (const auto* stand = std::get_if<action::Stand>(&action)) judge(seen.node, stand->standing);
    }
    const auto is_idle = [](const Node& each) { return each.state != nullptr && each.timers.empty(); };
    if (under_way_ == 0 && std::ranges::all_of(nodes_, is_idle)) trust_links();
  }

 private:
  struct Node {
    const NodeState* state = nullptr;
    Standing<Identity> standing{};
    Standing<Identity> last_led{};  ///< The last that named a leader.
    std::set<Port> trusted{};
    std::set<TimerId> timers{};
  };

  /// Not while the two ends of some link disagree: a round may then be waiting for a node that is gone.
  void trust_links() {
    std::vector<std::pair<NodeIndex, Port>> up;
    for (NodeIndex node = 0; node < nodes_.size(); ++node) {
      for (Port port = 0; port < network_.degree(node); ++port) {
        const auto [other, back] = network_.links(node)[port];
        const LinkSession session = nodes_[node].state->session(port);
        if (session != nodes_[other].state->session(back)) return;
        if (session != no_session) up.emplace_back(node, port);
      }
    }
    for (const auto& [node, port] : up) nodes_[node].trusted.insert(port);
  }

  bool reaches(NodeIndex from, NodeIndex to, std::set<NodeIndex>&& seen) const {
    if (from == to || !seen.insert(from).second) return from == to;
    return std::ranges::any_of(nodes_[from].trusted, [&](Port port) {
      const auto [other, back] = network_.links(from)[port];
      return nodes_[other].trusted.contains(back) && reaches(other, to, std::move(seen));
    });
  }

  NodeIndex find(Identity identity) const {
    return std::ranges::find(instance_.identities, identity) - instance_.identities.begin();
  }

  void judge(NodeIndex index, const Standing<Identity>& now) {
    Node& node = nodes_[index];
    const Standing<Identity> before = std::exchange(node.standing, now);
    const bool names_one = now.role != Role::undecided;
    if (now == before) failure = fmt::format("node {} reports no change", index);
    if (names_one && now.epoch < node.last_led.epoch + (now.leader != node.last_led.leader ? 1 : 0))
      failure = fmt::format("the epoch of node {} does not rise", index);
    if (names_one) node.last_led = now;
    if (before.role != Role::follower) return;
    changes_survived += names_one && now.leader == before.leader ? 1 : 0;
    if (names_one ? now.leader == before.leader : now.settled && now.members < min_members_) return;
    const NodeIndex leader = find(before.leader);
    if (names_one && !reaches(find(now.leader), leader, {})) return;  // Another part's leader has come.
    const Standing<Identity>& leaders = nodes_[leader].standing;
    if (leaders.role == Role::leader && leaders.epoch == before.epoch && reaches(index, leader, {}))
      failure = fmt::format("node {} gives up its leader {}", index, leader);
  }

  const Instance& instance_;
  const Network& network_;
  std::uint32_t min_members_;
  std::vector<Node> nodes_;
  std::uint64_t under_way_ = 0;
};

/// Returns what is wrong, if anything.
std::string sample_fault_run(std::uint64_t seed, Twist twist, std::uint64_t& changes_survived) {
  SplitMix random(seed);
  const std::uint64_t nodes = 1 + random.below(random.below(10) != 0 ? 8 : 50);
  const std::uint64_t edges = std::min(nodes - 1 + random.below(2 * nodes), nodes * (nodes - 1) / 2);
  const std::array delays{"exp:1", "const:1", "uniform:0,2", "0"};
  const bool plain = twist != Twist::none || random.below(2) == 0;
  const auto min_members = static_cast<std::uint32_t>(plain ? 1 : 1 + random.below(nodes));
  std::vector<double> weights(nodes, 1);
  for (double& weight : std::span(weights).subspan(1)) weight = plain ? 1 : random.below(3);
  const Election election = twisted(prepare(fmt::format("random:{},{}", nodes, edges),
                                            {.delay = delays[random.below(delays.size())],
                                             .weights = weights,
                                             .faults = FaultsOption::random(1 + random.below(20)),
                                             .seed = seed,
                                             .params = {{"min_members", static_cast<double>(min_members)}},
                                             .loss = random.below(4) == 0 ? 0.2 : 0}),
                                    twist);
  const Instance instance = election.instance(0);
  StabilityWatch watch(instance, min_members);
  const Outcome outcome =
      simulate(instance, election.plan.message_bound, [&](const Observation& seen) { watch.see(seen); });
  changes_survived += watch.changes_survived;
  if (!watch.failure.empty()) return watch.failure;
  if (outcome.failure) return *outcome.failure;

  const auto part = parts_after(election.network(), instance.scenario().faults->faults);
  std::set<NodeIndex> may_be_led;
  for (NodeIndex node = 0; node < nodes; ++node) {
    if (part[node] != no_node && weights[node] > 0 && std::ranges::count(part, part[node]) >= min_members)
      may_be_led.insert(part[node]);
  }
  std::multiset<NodeIndex> led;
  for (const NodeIndex leader : outcome.leaders) led.insert(part[leader]);
  return std::ranges::equal(led, may_be_led) ? "" : "the wrong parts have leaders";
}

TEST(Steady, RandomFaultsEndWithOneLeaderInEachPartAndCostNoFollowerItsLeader) {
  const std::uint64_t runs = std::getenv("ELECT_VERIFY") != nullptr ? 1'000'000 : 2000;
  std::uint64_t changes_survived = 0;
  for (std::uint64_t seed = 0; seed < runs; ++seed)
    ASSERT_EQ(sample_fault_run(seed, Twist::none, changes_survived), "") << "seed " << seed;
  EXPECT_GT(changes_survived, runs);
}

TEST(Steady, TheSampledRunsFindAFollowerThatDoesLoseIt) {
  std::set<std::string> failures;
  for (std::uint64_t seed = 0, changes = 0; seed < 30; ++seed)
    failures.insert(sample_fault_run(seed, Twist::drops_leader_in_a_round, changes));
  EXPECT_THAT(failures, testing::Contains(testing::MatchesRegex("node [0-9]+ gives up its leader [0-9]+")));
}

TEST(Steady, NodesThatBootInAnyOrderAgree) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SplitMix random(seed);
    std::string script;
    for (int node = 0; node < 6; ++node)
      script += fmt::format("0 crash {0}; {1} boot {0};", node, 1 + random.below(8));
    const FaultRun run("grid:3x2", {.faults = script, .seed = seed});
    EXPECT_EQ(run.recoveries.back().leaders.size(), 1);
  }
}

TEST(Steady, ASittingLeaderStaysAndNobodyHearsOfAnother) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const NodeIndex leader = FaultRun("clique:6", {.faults = "0", .seed = seed}).leader(0);
    const FaultRun run(
        "clique:6",
        {.faults = fmt::format("1000 reboot {0}; 2000 reset {0}; 3000 flap {0} {1}; 4000 reelect {0};"
                               "5000 crash {0}; 6000 boot",
                               (leader + 1) % 6, leader),
         .seed = seed});
    for (std::size_t row = 0; row < run.recoveries.size(); ++row) EXPECT_EQ(run.leader(row), leader);
    EXPECT_EQ(run.outcome.leader_changes, 0);
    EXPECT_EQ(run.outcome.parts.at(0).epoch, 1);
  }
}

TEST(Steady, ANodeThatHasWaitedOutItsGraceIsNotDeposedByANewcomer) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const FaultRun run("path:2", {.delay = "const:1", .faults = "0 crash 1; 51 boot 1", .seed = seed});
    EXPECT_EQ(run.recoveries[0].duration, 50);
    EXPECT_EQ(run.leader(1), 0);
  }
}

TEST(Steady, TheGraceCountsInMessageDelays) {
  const FaultRun run("path:2",
                     {.delay = "const:0.5", .faults = "0 crash 1", .seed = 1, .params = {"grace=8"}});
  EXPECT_EQ(run.recoveries[0].duration, 4);
}

TEST(Steady, OnlyAPartWithEnoughMembersHasALeader) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const FaultRun run(
        "path:5",
        {.faults = "200 down 1 2; 400 down 3 4; 600 merge", .seed = seed, .params = {"min_members=3"}});
    EXPECT_GE(run.leader(1), 2);
    EXPECT_THAT(run.recoveries[2].leaders, testing::IsEmpty());
    EXPECT_EQ(run.recoveries[3].leaders.size(), 1);
  }
}

TEST(Steady, InAMergeTheLargerPartsLeaderStays) {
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

TEST(Steady, RotationsAreFairAndFollowTheWeights) {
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

TEST(Steady, AResigningLeaderIsReplacedByAnyOtherAlike) {
  const FaultRun run("path:4", {.faults = repeated("resign", 3000), .seed = 1});
  std::vector<std::uint64_t> steps(3);
  for (std::size_t row = 1; row < run.recoveries.size(); ++row) {
    ASSERT_NE(run.leader(row), run.leader(row - 1));
    ++steps[(4 + run.leader(row) - run.leader(row - 1)) % 4 - 1];
  }
  EXPECT_GT(test_uniform(steps).value().p, significance);
  EXPECT_EQ(FaultRun("path:1", {.faults = "10 resign", .seed = 1}).leader(1), 0);
}

/// By node, how often it leads in the end.
std::vector<std::uint64_t> final_wins(const Election& election, std::uint64_t trials) {
  std::vector<std::uint64_t> wins(election.network().node_count());
  const auto engine = election.engine();
  for (std::uint64_t trial = 0; trial < trials; ++trial) {
    const Outcome& outcome = engine->run(trial);
    EXPECT_EQ(outcome.failure, std::nullopt);
    for (const NodeIndex leader : outcome.leaders) ++wins[leader];
  }
  return wins;
}

double chance_if_fair(const Election& election, std::uint64_t trials = 2000) {
  const auto share = [&](std::size_t node) { return election.fair_share(node); };
  return test_shares(final_wins(election, trials), share).value().p;
}

constexpr const char* staggered_start =
    "0 crash 0; 0 crash 1; 0 crash 2; 0 crash 3; 0 crash 4; 1 boot 0; 2 boot 1; 12 boot 2; 22 boot 3; 32 "
    "boot 4";

TEST(Steady, ColdStartsAreFairByWeight) {
  for (const char* network : {"path:5", "star:5", "clique:5"}) {
    for (const char* faults : {"0", "0 crash 4; 5 boot 4", staggered_start}) {
      for (const std::vector<double>& weights : {std::vector<double>(5, 1), {0.5, 4, 1, 3, 2}}) {
        EXPECT_GT(chance_if_fair(prepare(network, {.weights = weights, .faults = faults})), significance)
            << network << ' ' << faults;
      }
    }
  }
  EXPECT_LT(chance_if_fair(prepare("path:5", {.faults = staggered_start, .params = {"grace=0"}})),
            overwhelming);
}

// The leader is always node 1. A node has a chance of 1/4 to succeed it, and a fair coin would stay below
// this limit but for a chance of 1e-4: 3.72 standard deviations.
TEST(Steady, ANodeThatBootsOrFlapsDuringAnElectionWinsNoMoreThanItsShare) {
  constexpr std::uint64_t trials = 1000;
  const double limit = trials / 4.0 + 3.72 * std::sqrt(trials * 3 / 16.0);
  const std::vector<double> weights{1, 1e9, 1, 1, 1};
  const auto wins_of_4 = [&](const std::string& network, const std::string& faults,
                             Twist twist = Twist::none) {
    return final_wins(
        twisted(prepare(network, {.weights = weights, .faults = "200 crash 1;" + faults}), twist), trials)[4];
  };
  for (const double time : {200.5, 202.0, 205.0}) {
    for (const char* network : {"clique:5", "ring:5"})
      EXPECT_LT(wins_of_4(network, fmt::format("{} reboot 4", time)), limit) << network << ' ' << time;
    EXPECT_LT(wins_of_4("star:5", fmt::format("{} flap 4 0", time)), limit) << time;
    EXPECT_LT(wins_of_4("clique:5", fmt::format("{} partition 4; {} merge", time, time + 1)), limit) << time;
  }
  // Alone for a moment, node 4 elects itself.
  const Election flap = prepare("path:5", {.faults = "200 rotate; 201 flap 4 3"});
  EXPECT_LT(final_wins(flap, trials)[4], limit);
  EXPECT_GT(final_wins(twisted(flap, Twist::no_probation), trials)[4], 2 * limit);
}

TEST(Steady, ANodeWithAMillionthOfTheWeightGainsNothingByBootingLate) {
  for (const char* faults : {"200 crash leader; 205 reboot 4", "0 crash 4; 5 boot 4"}) {
    const std::vector<double> weights{1, 1, 1, 1, 1e-6};
    EXPECT_EQ(final_wins(prepare("clique:5", {.weights = weights, .faults = faults}), 500)[4], 0) << faults;
  }
}

// The hub meets the leaves' claims in a random order, so about ln d of them are the best so far, and it
// passes each of those to all d leaves. The old and new counts, the greetings and the echoes cost a few more
// for each.
TEST(Steady, AHubsRebootCostsFewMessagesForEachLink) {
  for (const double degree : {100, 3000}) {
    const FaultRun run(fmt::format("star:{}", degree + 1), {.faults = "1e7 reboot 0", .seed = 1});
    EXPECT_LT(run.recoveries[1].messages, degree * (10 + 4 * std::log(degree)));
  }
}

// On a ring with delay 1, every node has sent its own wave both ways by time 1.
TEST(Recovery, MessagesBelongToTheRowOfTheirTime) {
  const FaultRun run("ring:20", {.delay = "const:1", .faults = "0.5 repeat 0 1; 1000 repeat 0 1", .seed = 1});
  EXPECT_EQ(run.recoveries[0].messages, 2 * 20);
  EXPECT_EQ(run.recoveries[1].messages, run.outcome.sent() - 2 * 20);
  EXPECT_EQ(run.recoveries[2].messages, 0);
}

// Two nodes, delay 1, both boot at 0: two waves, an echo and the result. The survivor hears of the crash one
// delay later, and is then alone.
TEST(Recovery, TakesTheTimeAndMessagesOfItsOwnElection) {
  const FaultRun run("path:2", {.delay = "const:1", .faults = "100 crash leader", .seed = 1});
  EXPECT_EQ(run.leader(1), 1 - run.leader(0));
  EXPECT_EQ(run.recoveries[0].duration, 3);
  EXPECT_EQ(run.recoveries[0].messages, 4);
  EXPECT_EQ(run.recoveries[1].duration, 1);
  EXPECT_EQ(run.recoveries[1].messages, 0);
}

}  // namespace
}  // namespace elect
