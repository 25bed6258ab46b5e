#include <gmock/gmock.h>

#include <set>

#include "checker/checking.hpp"
#include "elect/algorithms/lasting/reelection.hpp"
#include "elect/catalog/fault_form.hpp"
#include "elect/engine/check/placements.hpp"
#include "elect/engine/erased.hpp"
#include "elect/engine/simulate/simulate.hpp"
#include "elections/elections.hpp"

namespace elect {
namespace {

using testing::HasSubstr;

enum class Flaw : std::uint8_t {
  none,
  no_greeting,
  ignores_down,
  forgets_rank,
  silent_rotation,
  hesitates,
  renews,
  hasty
};

/// The mistakes that hand-written elections make.
struct Flawed : Reelection<> {
  struct Settings : Reelection<>::Settings {
    Flaw flaw;
  };

  // No mistake: a newcomer that is ready when it is asked to re-elect.
  Rule on_start(auto& node) {
    newcomer = node.settings().flaw == Flaw::hesitates;
    return Reelection::on_start(node);
  }

  Rule on_reelect(auto& node) {
    return node.settings().flaw == Flaw::hesitates ? on_ready(node) : Reelection::on_reelect(node);
  }

  Rule on_link(auto& node, Port port, bool up) {
    const Flaw flaw = node.settings().flaw;
    // No mistake: what a link::Station makes of a short flap.
    if (flaw == Flaw::renews) return up ? on_link_renewed(node, port) : Rule{"is not told"};
    if (flaw == Flaw::forgets_rank) reign = 0;
    if (flaw != (up ? Flaw::no_greeting : Flaw::ignores_down)) return Reelection::on_link(node, port, up);
    node.port(port).up = up;
    return up ? on_reelect(node) : Rule{"carries on"};
  }

  // The checker allows overlap once a bridge is down, but only one leader in the end. So if none ever
  // steps down, there never were two. `hasty` is the plain protocol, held to the same rule.
  Rule on_message(auto& node, Port in, const auto& message) {
    const Flaw flaw = node.settings().flaw;
    const bool must_stay = reign != 0 && (flaw == Flaw::renews || flaw == Flaw::hasty);
    const Rule rule = Reelection::on_message(node, in, message);
    if (must_stay && reign == 0) node.fail("a leader is deposed");
    return rule;
  }

  Rule on_rotate(auto& node) {
    if (node.settings().flaw != Flaw::silent_rotation) return Reelection::on_rotate(node);
    reign = 0;
    settled = false;
    return on_reelect(node);
  }
};

CheckResult check_flawed(Flaw flaw, const std::string& source, const std::string& kinds, unsigned faults = 1,
                         std::uint64_t seed = 1) {
  const Election election = prepare(source, {.faults = "1", .seed = seed});
  const Instance instance(std::make_shared<Erased<Flawed>>(Flawed::Settings{{}, flaw}), election.scenario, 0);
  return check_both_ways(instance, election.plan.message_bound,
                         {.faults = faults, .fault_kinds = parse_fault_kinds(kinds)});
}

std::string failure_of(const CheckResult& result) { return replayed_failure(result, 1000); }

TEST(CheckFaults, TheReductionsChangeNoResult) {
  EXPECT_EQ(check_flawed(Flaw::none, "path:2", "all").verdict, Verdict::ok);
  EXPECT_EQ(check_flawed(Flaw::none, "path:3", "crash,boot,rotate,resign").verdict, Verdict::ok);
  EXPECT_EQ(check_flawed(Flaw::none, "ring:3", "down").verdict, Verdict::ok);
}

// A node that reboots is in epoch 2 once its link is up. That is news only to a neighbour still in epoch 1.
TEST(CheckFaults, WithoutTheGreetingASecondUnnoticedRebootLeavesANodeStuck) {
  EXPECT_EQ(check_flawed(Flaw::no_greeting, "path:2", "reset", 1).verdict, Verdict::ok);
  EXPECT_EQ(check_flawed(Flaw::no_greeting, "path:2", "reset", 2).verdict, Verdict::violated);
  EXPECT_EQ(check_flawed(Flaw::none, "path:2", "reset", 2).verdict, Verdict::ok);
}

TEST(CheckFaults, IgnoringALostLinkLeavesNoLeader) {
  EXPECT_THAT(failure_of(check_flawed(Flaw::ignores_down, "path:2", "down")), HasSubstr("nobody leads"));
}

// Both flaws need the second election to pick another node, which it does with probability 2/3.
TEST(CheckFaults, FindsLeadersThatOverlapOnlyForAMoment) {
  for (const auto& [flaw, kind] :
       {std::pair(Flaw::forgets_rank, "down"), {Flaw::silent_rotation, "rotate"}}) {
    std::set<std::string> failures;
    for (std::uint64_t seed = 0; seed < 4; ++seed)
      failures.insert(failure_of(check_flawed(flaw, "ring:3", kind, 1, seed)));
    EXPECT_THAT(failures, testing::Contains(HasSubstr("lead at once")));
    EXPECT_THAT(failures, testing::Each(testing::AnyOf("no counterexample", HasSubstr("lead at once"))));
  }
}

TEST(CheckFaults, ARenewedLinkNeverMakesASecondLeader) {
  for (const char* network : {"path:2", "path:3", "ring:3"})
    EXPECT_EQ(check_flawed(Flaw::renews, network, "flap").verdict, Verdict::ok) << network;
  EXPECT_EQ(check_flawed(Flaw::renews, "path:2", "flap", 2).verdict, Verdict::ok);
}

TEST(CheckFaults, ABridgeThatIsReportedDownThenUpDoes) {
  for (const char* network : {"path:2", "path:3"})
    EXPECT_THAT(failure_of(check_flawed(Flaw::hasty, network, "flap")), HasSubstr("deposed")) << network;
}

std::vector<Recovery> newcomers_recover(const std::string& script, std::uint32_t min_members,
                                        std::uint64_t seed) {
  const ElectionOptions options{.faults = script, .seed = seed};
  const Election election = prepare("path:2", options);
  const Instance instance(std::make_shared<Erased<Flawed>>(Flawed::Settings{{min_members}, Flaw::hesitates}),
                          election.instance(0).scenario().under(*election.instance(0).scenario().faults), 0);
  return simulate(instance, 1000).recoveries;
}

TEST(Newcomers, LeadOnlyOnceReadyAndNeverDeposeALeader) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const auto rows =
        newcomers_recover("0 crash 1; 100 reelect 0; 200 boot 1; 300 reboot 1; 400 reelect 1", 1, seed);
    EXPECT_THAT(rows[0].leaders, testing::IsEmpty());
    for (const Recovery& row : std::span(rows).subspan(1)) EXPECT_THAT(row.leaders, testing::ElementsAre(0));
  }
}

TEST(Newcomers, LeadOnlyWithEnoughMembers) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const auto rows = newcomers_recover("100 reelect 0; 100 reelect 1; 200 down 0 1; 300 up 0 1", 2, seed);
    EXPECT_EQ(rows[1].leaders.size(), 1);
    EXPECT_THAT(rows[2].leaders, testing::IsEmpty());
    EXPECT_EQ(rows[3].leaders.size(), 1);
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
