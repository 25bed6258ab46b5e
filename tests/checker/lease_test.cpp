// The shipped lease under every schedule, with clocks. Who asks, and when, is left to the adversary.
#include "elect/algorithms/lasting/lease.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "checker/checking.hpp"
#include "elect/catalog/fault_form.hpp"
#include "elect/engine/erased.hpp"
#include "elections/elections.hpp"

namespace elect {
namespace {

using testing::HasSubstr;

enum class LeaseFlaw : std::uint8_t { none, no_wait_after_boot, no_write_before_grant, timed_from_reply };

using SmallLease = Lease<Identity, Nothing, 3>;

/// Stands in for a host. Identities are 0 to 2, and so are the seats.
struct LeaseUser {
  struct Settings {
    LeaseFlaw flaw = LeaseFlaw::none;
    std::array<Identity, 2> askers{};    ///< The second begins with the first, or half a period later.
    std::array<unsigned, 2> requests{};  ///< The most of each.
    bool releases = false;
  };

  static constexpr Assumptions assumes = SmallLease::assumes;
  static constexpr bool wraps_election = true;
  static constexpr double period = 1;
  using Message = SmallLease::Message;

  SmallLease election;
  std::uint32_t boots = 0, most_requests = 0;
  Identity self = 0;
  ELECT_FIELDS(election, boots, most_requests, self)
  ELECT_DURABLE(election.vote, boots)

  /// Each node has a new identity at each boot, and a seat of its own.
  template <class Node>
  struct Hosted : Node {
    Identity identity() const { return user.self; }
    SmallLease::Settings settings() const {
      return {period, {{{1, 3, static_cast<std::uint8_t>(Node::identity())}, {}}}};
    }

    void set_timer(double delay, TimerId timer) const {
      if (timer != SmallLease::pace_timer || user.may_request()) Node::set_timer(delay, timer);
    }

    // A refusal that names no token changes nothing wherever it comes.
    void send(Port port, const SmallLease::Request& request) const { Node::send(port, request); }
    void send(Port port, const SmallLease::Answer& answer) const {
      if (answer.granted || answer.highest != 0) Node::send(port, answer);
    }

    const LeaseUser& user;
  };

  template <class Node>
  Hosted<Node> hosted(const Node& node) const {
    return {node, *this};
  }

  bool may_request() const { return election.sequence < most_requests; }

  bool is_stale(const SmallLease::Request& request) const { return !election.is_news(request); }
  bool is_stale(const SmallLease::Answer& answer) const {
    return answer.asker == self && (answer.granted ? std::ranges::count(election.attempts, answer.sequence,
                                                                        &SmallLease::Attempt::sequence) == 0
                                                   : !may_request());
  }

  /// The network begins long after the nodes have booted.
  Rule on_start(auto& node) {
    self = node.identity();
    for (const unsigned asker : {0, 1}) {
      if (node.settings().askers[asker] != self) continue;
      most_requests = node.settings().requests[asker];
      node.set_timer(node.choose(asker + 1) * period / 2);
    }
    return {"starts"};
  }

  Rule on_recover(auto& node) {
    auto lease = hosted(node);
    self = node.identity() + 3 * ++boots;
    if (node.settings().flaw == LeaseFlaw::no_write_before_grant) election.vote = {};
    const Rule rule = election.on_start(lease);
    if (node.settings().flaw == LeaseFlaw::no_wait_after_boot) election.bound = false;
    return rule;
  }

  Rule on_timer(auto& node, TimerId timer) {
    auto lease = hosted(node);
    if (timer == unnamed_timer)
      return election.sequence == 0 ? election.on_ask(lease) : election.on_release(lease);
    if (timer == SmallLease::pace_timer && !may_request()) return {"has asked enough"};
    return election.on_timer(lease, timer);
  }

  Rule on_message(auto& node, Port in, const auto& message) {
    auto lease = hosted(node);
    if (is_stale(message)) return {"drops it"};
    const bool held = election.holds();
    const Rule rule = election.on_message(lease, in, message);
    if (held || !election.holds()) return rule;
    if (node.settings().flaw == LeaseFlaw::timed_from_reply)
      node.set_timer(SmallLease::held_share * period, election.ending_timer());
    if (node.settings().releases && node.choose(2) == 1) node.set_timer(0);
    return rule;
  }
};

struct LeaseCase {
  const char* network;
  LeaseUser::Settings settings;
  unsigned faults = 0;
  const char* kinds = "crash,reboot";
};

CheckResult check_lease(const LeaseCase& given) {
  Scenario scenario = *prepare(given.network, {.algorithm = "kkm", .ids = "0,1,2", .loss = 0.1}).scenario;
  scenario.fault_choice.emplace();
  const Instance instance(std::make_shared<Erased<LeaseUser>>(given.settings),
                          std::make_shared<const Scenario>(scenario), 0);
  return check_schedules(instance, unbounded,
                         {.any_initiators = false,
                          .faults = given.faults,
                          .fault_kinds = parse_fault_kinds(given.kinds),
                          .timing = Timing::clocks});
}

void expect_one_holder(const LeaseCase& given) {
  const CheckResult result = check_lease(given);
  EXPECT_EQ(result.verdict, Verdict::ok) << replayed_failure(result, unbounded);
  for (const Identity asker : given.settings.askers)
    EXPECT_TRUE(result.winners[asker]) << "it proves nothing unless both can win";
}

TEST(Lease, HasOneHolderOnALine) { expect_one_holder({"path:3", {.askers = {0, 2}, .requests = {1, 2}}, 1}); }

TEST(Lease, HasOneHolderThroughRenewalsAndReleases) {
  expect_one_holder({"path:3", {.askers = {0, 2}, .requests = {2, 2}, .releases = true}});
}

TEST(Lease, HasOneHolderOnATriangle) {
  expect_one_holder({"ring:3", {.askers = {0, 2}, .requests = {1, 2}}});
  expect_one_holder({"ring:3", {.askers = {0, 2}, .requests = {1, 1}}, 1, "crash"});
}

TEST(Lease, HasOneHolderUnderACrashAndAReboot) {
  if (std::getenv("ELECT_VERIFY") == nullptr) GTEST_SKIP() << "it takes half a minute";
  expect_one_holder({"path:3", {.askers = {0, 2}, .requests = {1, 2}}, 2});
  expect_one_holder({"path:3", {.askers = {0, 1}, .requests = {1, 2}}, 1});
  expect_one_holder({"ring:3", {.askers = {0, 2}, .requests = {1, 1}}, 1});
}

TEST(Lease, PlantedFlawsAreFound) {
  for (const auto& [flaw, failure] : {std::pair(LeaseFlaw::no_wait_after_boot, "two nodes hold the lease"),
                                      {LeaseFlaw::no_write_before_grant, "gets token 1 after node"},
                                      {LeaseFlaw::timed_from_reply, "two nodes hold the lease"}}) {
    const CheckResult result =
        check_lease({"path:3", {.flaw = flaw, .askers = {0, 2}, .requests = {1, 2}}, 1, "reboot"});
    EXPECT_THAT(replayed_failure(result, unbounded), HasSubstr(failure));
  }
}

}  // namespace
}  // namespace elect
