// tests/cli/test_faults.py checks `steady` itself on all small networks.
#include <gmock/gmock.h>

#include <set>

#include "checker/checking.hpp"
#include "elect/catalog/fault_form.hpp"
#include "elect/engine/check/placements.hpp"
#include "elections/elections.hpp"
#include "elections/steady_variants.hpp"

namespace elect {
namespace {

using testing::HasSubstr;

constexpr const char* triangle_with_tail = ELECT_SOURCE_DIR "/tests/data/triangle-with-tail.g6";

struct Coverage {
  const char* network;
  const char* kinds;
  unsigned faults = 1;
  bool lockstep = false;

  Election election(std::uint64_t seed = 1) const {
    return prepare(network, {.faults = FaultsOption::random(0), .seed = seed});
  }

  CheckOptions options() const {
    return {.faults = faults, .fault_kinds = parse_fault_kinds(kinds), .lockstep = lockstep};
  }

  CheckResult check(const Election& election) const {
    return check_schedules(election.instance(0), election.plan.message_bound, options());
  }
};

TEST(CheckSteady, TheReductionsChangeNoResult) {
  for (const Coverage& row :
       {Coverage{"path:2", "all"}, {"path:3", "crash,boot,resign"}, {"ring:3", "down"}}) {
    const Election election = row.election();
    EXPECT_EQ(check_both_ways(election.instance(0), election.plan.message_bound, row.options()).verdict,
              Verdict::ok);
  }
}

// Some mistakes do harm only if the tickets fall in a certain order, so each gets a few seeds.
TEST(CheckSteady, FindsEachPlantedFlaw) {
  const struct {
    Twist flaw;
    Coverage coverage;
    const char* failure;
  } rows[] = {
      {Twist::ignores_lost_link, {"path:2", "crash"}, "nobody leads"},
      {Twist::ignores_lost_link, {"path:2", "crash", 1, true}, "nobody leads"},
      {Twist::spares_silent_neighbour, {triangle_with_tail, "reelect,down", 2, true}, "never lost touch"},
      {Twist::ignores_second_greeting, {"path:2", "reset"}, "nobody leads"},
      {Twist::forgets_rank, {"ring:3", "down"}, "never lost touch"},
      {Twist::forgets_rank, {"ring:3", "down", 1, true}, "never lost touch"},
      {Twist::rotates_silently, {"ring:3", "rotate"}, "lead at once"},
      {Twist::drops_leader_in_a_round, {"ring:3", "down"}, "gives up its leader"},
      {Twist::joins_done_wave, {"path:2", "up"}, "never learnt"},
      {Twist::joins_after_finishing, {"path:3", "up"}, "does not lead"},
      {Twist::ignores_members_epochs, {"path:3", "flap"}, "does not lead"},
      {Twist::reports_first_epoch, {"path:3", "crash"}, "after epoch"},
  };
  for (const auto& [flaw, coverage, failure] : rows) {
    SCOPED_TRACE(testing::Message() << "flaw " << static_cast<int>(flaw));
    std::set<std::string> failures;
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
      failures.insert(replayed_failure(coverage.check(twisted(coverage.election(seed), flaw)), unbounded));
      EXPECT_EQ(coverage.check(coverage.election(seed)).verdict, Verdict::ok);
    }
    EXPECT_THAT(failures, testing::Contains(HasSubstr(failure)));
    EXPECT_THAT(failures, testing::Not(testing::Contains("no failure")));
  }
}

TEST(CheckSteady, HoldsUnderAllThatRealHostsTellIt) {
  const struct {
    Twist host;
    Coverage coverage;
  } rows[] = {
      {Twist::greets_at_start, {"path:2", "all"}},
      {Twist::greets_at_start, {"path:3", "crash,down"}},
      {Twist::greets_at_start, {"ring:3", "all", 1, true}},
      {Twist::knows_empty_ports, {"path:3", "all"}},
      {Twist::knows_empty_ports, {"ring:3", "all", 1, true}},
      {Twist::renews_links, {"path:2", "flap", 3}},
      {Twist::renews_links, {"ring:3", "flap"}},
      {Twist::stalls, {"path:3", "reelect,flap,crash", 2, true}},
  };
  for (const auto& [host, coverage] : rows) {
    const CheckResult result = coverage.check(twisted(coverage.election(), host));
    EXPECT_EQ(result.verdict, Verdict::ok)
        << static_cast<int>(host) << ' ' << replayed_failure(result, unbounded);
  }
}

/// Held to more than it promises.
struct Sole : Twisted {
  static constexpr Specification specification() {
    return steady_promise<Sole> &&
           invariant("one leader", [](const AllNodes& nodes) { return nodes.leaders().size() < 2; });
  }
};

TEST(CheckSteady, ARenewedBridgeMakesNoSecondLeaderButOneThatIsDownFirstDoes) {
  for (const Coverage& row : {Coverage{"path:2", "flap"}, {"path:3", "flap"}}) {
    EXPECT_EQ(row.check(with_protocol<Sole>(row.election(), {{}, Twist::renews_links})).verdict, Verdict::ok);
    EXPECT_EQ(row.check(with_protocol<Sole>(row.election())).verdict, Verdict::violated);
  }
}

/// On links that may skip any advert. A real one always delivers the last, so only such runs must end well.
struct Skipping : Steady<> {
  struct PortState : steady::Neighbour {
    bool owed = false;
    ELECT_FIELDS(end, tie, losses, owed)
  };

  static constexpr Specification specification() {
    constexpr auto find_wrong_end = [](const AllNodes& nodes, const Property&) {
      for (NodeIndex node = 0; node < nodes.size(); ++node) {
        if (nodes.state<Skipping>(node).owed_ports != 0) return Breach{};
      }
      return find_wrong_node(nodes,
                             [&](NodeIndex node) { return steady::find_unsettled<Skipping>(nodes, node); });
    };
    return Specification({.when = Property::When::at_the_end, .find_breach = find_wrong_end}) &&
           steady_promise<Skipping>.properties()[1];
  }

  static bool is_stale(const Advert& /*advert*/) { return false; }

  void owe(auto& node, Port port, bool owed) {
    owed_ports += Port{owed} - Port{std::exchange(node.port(port).owed, owed)};
  }

  Rule on_link(auto& node, Port port, bool up) {
    if (!up) owe(node, port, false);
    return Steady::on_link(node, port, up);
  }

  Rule on_message(auto& node, Port in, const Advert& advert) {
    owe(node, in, node.choose(2) == 1);
    return node.port(in).owed ? Rule{"it is skipped"} : Steady::on_message(node, in, advert);
  }

  Port owed_ports = 0;  ///< It follows from the ports, so it need not be listed.
};

// A real link notices every reboot, so `reset` is left out.
TEST(CheckSteady, HoldsOnLinksThatSkipAdverts) {
  constexpr const char* kinds = "links,partition,merge,crash,boot,reboot,rotate,resign,reelect";
  for (const Coverage& row : {Coverage{"path:2", kinds, 2}, {"path:3", kinds}, {"ring:3", "down,up,crash"}}) {
    const CheckResult result = row.check(with_protocol<Skipping>(row.election()));
    EXPECT_EQ(result.verdict, Verdict::ok) << row.network << ' ' << replayed_failure(result, unbounded);
  }
}

TEST(CheckFaults, PlacesEveryFaultInEveryOrder) {
  const struct {
    const char* network;
    const char* kinds;
    unsigned most;
    int placements;
  } rows[] = {
      {"ring:3", "down", 1, 1 + 3},
      {"ring:3", "down", 2, 1 + 3 + 3 * 2},      // The node between two links notices either first.
      {"path:4", "down", 2, 1 + 3 + 2 * 2 + 1},  // The outer links share no node.
      {"ring:3", "up", 1, 1 + 3},                // Links that come late.
      {"ring:3", "reboot", 1, 1 + 3 * 2},        // The node's two links come up in either order.
      {"clique:4", "boot", 1, 1 + 4 * 6},
      {"path:2", "crash", 3, 1 + 2 + 2},  // The second to crash has seen the first go.
  };
  for (const auto& row : rows) {
    int placements = 0;
    check::for_each_placement(load_network(row.network).network, Links::sessions, row.most,
                              parse_fault_kinds(row.kinds), [&](const FaultPlan&) { return ++placements; });
    EXPECT_EQ(placements, row.placements) << row.network << ' ' << row.kinds << ' ' << row.most;
  }
}

}  // namespace
}  // namespace elect
