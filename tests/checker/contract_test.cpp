// Each thing that a protocol can do, through the catalogue as a user's protocol goes.
#include <gmock/gmock.h>

#include <set>

#include "checker/checking.hpp"
#include "elect/graph/diameter.hpp"
#include "elect/main.hpp"
#include "elect/report/trace/trace_writer.hpp"
#include "elect/support/error.hpp"
#include "elections/elections.hpp"

namespace elect {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Value {
  static constexpr const char* name = "value";
  std::uint32_t value = 0;
  ELECT_FIELDS(value)
};

template <class Protocol>
Election own(const std::string& source, ElectionOptions options = {}) {
  options.seed = options.seed.value_or(1);
  return prepare_election({own_algorithm<Protocol>()}, std::make_shared<const Network>(generate(source)),
                          options);
}

CheckResult check_own(const Election& election, const CheckOptions& options = {}) {
  return check_both_ways(election.instance(0), election.plan.message_bound, options);
}

/// Lynch, section 4.1.2. `short_by` rounds too few are its classic fault.
struct FloodMax {
  static constexpr const char* name = "flood-max";
  static constexpr Assumptions assumes{
      .identities = true, .knows = {.diameter = true}, .synchronous = true, .announce = false};
  using Message = Messages<Value>;

  struct Settings {
    Parameter<std::uint32_t> short_by{.value = 0, .help = "Rounds to leave out", .most = 1};
    ELECT_FIELDS(short_by)
  };

  static std::uint64_t message_bound(Size size) { return 2 * size.edges * size.nodes; }

  Identity largest = 0;
  std::uint32_t rounds = 0;
  ELECT_FIELDS(largest, rounds)

  Rule on_start(auto& node) {
    largest = node.identity();
    return go_on(node);
  }

  Rule on_round(auto& node, const auto& inbox) {
    for (const auto& [port, message] : inbox) largest = std::max(largest, std::get<Value>(message).value);
    ++rounds;
    return go_on(node);
  }

  Rule go_on(auto& node) {
    if (rounds + node.settings().short_by >= node.diameter()) {
      largest == node.identity() ? node.lead() : node.follow(largest);
      return {"decides"};
    }
    for (Port port = 0; port < node.degree(); ++port) node.send(port, Value{largest});
    return {"floods"};
  }
};

TEST(Contract, RoundsTakeTheDiameterAndEveryLinkInEach) {
  for (const auto& [source, diameter] :
       {std::pair("grid:4x3", 5), {"ring:7", 3}, {"star:5", 2}, {"path:1", 0}}) {
    const Election election = own<FloodMax>(source, {.ids = "descending"});
    const Outcome run = run_election(election, 0).outcome;
    EXPECT_EQ(run.failure, std::nullopt) << source;
    EXPECT_EQ(run.leader, 0);
    EXPECT_EQ(run.duration, diameter);
    EXPECT_EQ(run.messages, 2 * election.network().edge_count() * diameter);
  }
}

TEST(Contract, AParameterReachesTheProtocol) {
  const CheckOptions every_order{.all_identities = true};
  EXPECT_EQ(check_own(own<FloodMax>("path:3"), every_order).verdict, Verdict::ok);
  const Election hasty = own<FloodMax>("path:3", {.params = {"short_by=1"}});
  EXPECT_EQ(check_own(hasty, every_order).verdict, Verdict::violated);
  for (const auto& [words, cause] : {std::pair("short_by=2", "at most 1"),
                                     {"short_by=0.5", "a whole number"},
                                     {"short_by=-1", "at least 0"},
                                     {"short=1", "it has short_by"},
                                     {"short_by", "NAME=VALUE"}}) {
    EXPECT_THAT([words = words] { own<FloodMax>("path:3", {.params = {words}}); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

TEST(Contract, TheDiameterIsThatOfFloydAndWarshall) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const std::array<std::string, 6> sources{"torus:4x4", "hypercube:4",  "ring:9",
                                             "tree:30",   "random:24,28", "random:20,60"};
    const Network network = generate(sources[seed % sources.size()], seed);
    const NodeIndex nodes = network.node_count();
    std::vector far(nodes, std::vector(nodes, nodes));
    for (NodeIndex node = 0; node < nodes; ++node) {
      far[node][node] = 0;
      for (const Link& link : network.links(node)) far[node][link.neighbour] = 1;
    }
    NodeIndex expected = 0;
    for (NodeIndex via = 0; via < nodes; ++via) {
      for (auto& row : far) {
        for (NodeIndex to = 0; to < nodes; ++to) row[to] = std::min(row[to], row[via] + far[via][to]);
      }
    }
    for (const auto& row : far) expected = std::max(expected, std::ranges::max(row));
    EXPECT_EQ(find_diameter(network, recognise(network)), expected) << seed;
  }
}

/// Two anonymous nodes toss until they differ. `Ties` says what they do otherwise.
enum class Ties : std::uint8_t { toss_again, both_lead, by_draw };

template <Ties OnTie>
struct Toss {
  static constexpr const char* name = "toss";
  static constexpr Assumptions assumes{.fifo = true, .start = Start::everyone, .announce = false};
  using Message = Messages<Value>;
  static std::uint64_t message_bound(Size /*size*/) { return unbounded; }

  std::uint32_t mine = 0;
  ELECT_FIELDS(mine)

  Rule on_start(auto& node) {
    mine = OnTie == Ties::by_draw ? node.random({}) : node.choose(2);
    node.send(0, Value{mine});
    return {"tosses"};
  }

  Rule on_message(auto& node, Port /*in*/, const Value& other) {
    if (mine == other.value && OnTie == Ties::toss_again) return on_start(node);
    mine >= other.value ? node.lead() : node.follow();
    return {"decides"};
  }
};

TEST(Contract, CheckBranchesOnChoices) {
  const CheckResult right = check_own(own<Toss<Ties::toss_again>>("path:2"));
  EXPECT_EQ(right.verdict, Verdict::ok) << "a tie can repeat for ever, but only with probability 0";
  EXPECT_EQ(right.fewest_messages, 2);
  EXPECT_EQ(right.most_messages, unbounded);
  EXPECT_THAT(right.winners, ElementsAre(true, true));
  EXPECT_FALSE(right.has_drawn);
  EXPECT_THAT(replayed_failure(check_own(own<Toss<Ties::both_lead>>("path:2")), unbounded),
              HasSubstr("two nodes lead"));
  EXPECT_TRUE(check_own(own<Toss<Ties::by_draw>>("path:2")).has_drawn);
}

TEST(Contract, TrialsSampleChoices) {
  // The tosses are geometric with mean 2 and variance 2, and each takes two messages.
  const TrialsResult result = run_trials(own<Toss<Ties::toss_again>>("path:2"), {.trials = 10'000});
  EXPECT_EQ(result.sums.failures(), 0);
  EXPECT_NEAR(result.sums.messages.mean, 4, 4 * std::sqrt(8 / 1e4));
  EXPECT_GT(result.fairness.value().p, significance);
}

/// The larger node leads and says so at time 1. The smaller leads too unless it has heard by time 2.
struct Impatient {
  static constexpr const char* name = "impatient";
  static constexpr Assumptions assumes{
      .identities = true, .start = Start::everyone, .knows = {.neighbours = true}, .announce = false};
  static constexpr std::array timer_names{"speak", "give up"};
  static constexpr TimerId speak = 0, give_up = 1;
  using Message = Messages<Value>;
  static std::uint64_t message_bound(Size /*size*/) { return 1; }
  ELECT_FIELDS()

  static Rule on_start(auto& node) {
    const TimerId timer = node.identity() > node.neighbour(0) ? speak : give_up;
    node.set_timer(0.1, timer);
    node.set_timer(timer == speak ? 1 : 2, timer);
    return {"waits"};
  }

  static Rule on_timer(auto& node, TimerId timer) {
    if (timer == speak) node.send(0, Value{node.identity()});
    return lead(node, {"leads"});
  }

  static Rule on_message(auto& node, Port /*in*/, const Value& leader) {
    node.cancel_timer(give_up);
    node.follow(leader.value);
    return {"follows"};
  }
};

TEST(Contract, ANamedTimerIsSetAgainAndCancelledAndYieldsToAMessage) {
  const Outcome just_in_time = run_election(own<Impatient>("path:2", {.delay = "const:1"}), 0).outcome;
  EXPECT_EQ(just_in_time.failure, std::nullopt);
  EXPECT_EQ(just_in_time.duration, 1);
  EXPECT_EQ(just_in_time.finish_time, 2);
  EXPECT_THAT(run_election(own<Impatient>("path:2", {.delay = "const:1.01"}), 0).failure.value_or(""),
              HasSubstr("two nodes lead"));
}

TEST(Contract, TimersAreSafeOnlyUnderSynchronousTiming) {
  const Election election = own<Impatient>("path:2");
  EXPECT_EQ(check_own(election, {.any_initiators = false}).verdict, Verdict::violated);
  EXPECT_EQ(check_own(election, {.any_initiators = false, .timing = Timing::sync}).verdict, Verdict::ok);
}

/// Grants its one vote of term 1 to the first end of a path that asks.
template <bool Remembers>
struct Vote {
  static constexpr const char* name = "vote";
  static constexpr Assumptions assumes{.start = Start::everyone, .announce = false};
  static constexpr Specification specification() { return one_leader_per_term; }
  using Message = Messages<Value>;

  bool voted = false, unused = false;
  ELECT_FIELDS(voted, unused)
  ELECT_DURABLE(Remembers ? voted : unused)

  static Rule on_start(auto& node) {
    if (node.degree() == 1) node.send(0, Value{});
    return {"starts"};
  }

  static Rule on_recover(auto& /*node*/) { return {"asks no more"}; }

  Rule on_message(auto& node, Port in, const Value& /*value*/) {
    if (node.degree() == 1) {
      node.lead(1);
    } else if (!std::exchange(voted, true)) {
      node.send(in, Value{});
    }
    return {"answers"};
  }
};

TEST(Contract, OnlyADurableVoteSurvivesAReboot) {
  const CheckOptions reboot{.faults = 1, .fault_kinds = {Fault::Kind::reboot}};
  const ElectionOptions lossy{.faults = "random:0", .loss = 0.1};
  EXPECT_EQ(check_own(own<Vote<true>>("path:3", lossy), reboot).verdict, Verdict::ok);
  EXPECT_EQ(check_own(own<Vote<false>>("path:3")).verdict, Verdict::ok);
  EXPECT_THAT(replayed_failure(check_own(own<Vote<false>>("path:3", lossy), reboot), unbounded),
              HasSubstr("two nodes lead in term 1"));
}

/// Passes a token to and fro for ever. With `Tokens` of them, that many hold one or have it on its way.
template <unsigned Tokens>
struct Shuttle {
  static constexpr const char* name = "shuttle";
  static constexpr Assumptions assumes{.identities = true,
                                       .fifo = true,
                                       .start = Start::everyone,
                                       .knows = {.neighbours = true},
                                       .announce = false};
  using Message = Messages<Value>;

  static constexpr Specification specification() {
    return eventually_always("at most one has just had it",
                             [](const AllNodes& nodes) {
                               return nodes.state<Shuttle>(0).odd == nodes.state<Shuttle>(1).odd ||
                                      Tokens == 1;
                             }) &&
           invariant("nobody leads", [](const AllNodes& nodes) { return nodes.leaders().empty(); });
  }

  bool odd = false;
  ELECT_FIELDS(odd)

  static Rule on_start(auto& node) {
    if (Tokens == 2 || node.identity() > node.neighbour(0)) node.send(0, Value{});
    return {"starts"};
  }

  Rule on_message(auto& node, Port in, const Value& token) {
    odd = !odd;
    node.send(in, token);
    return {"returns it"};
  }
};

TEST(Contract, AnEndlessRunIsJudgedByItsOwnSpecification) {
  EXPECT_EQ(check_own(own<Shuttle<1>>("path:2")).verdict, Verdict::ok);
  EXPECT_EQ(run_election(own<Shuttle<1>>("path:2"), 0).failure, std::nullopt);
  EXPECT_THAT(replayed_failure(check_own(own<Shuttle<2>>("path:2")), unbounded),
              testing::AllOf(HasSubstr("can repeat for ever"),
                             HasSubstr("'at most one has just had it' does not hold")));
}

TEST(Contract, UntilStopsARunAndJudgesItThere) {
  const auto until = [](double time) {
    return run_election(prepare("ring:6", {.algorithm = "chang-roberts", .delay = "const:1", .until = time}),
                        0)
        .failure;
  };
  // The largest identity takes a lap, and the news five hops more.
  EXPECT_EQ(until(5.5), "at time 5.5, nobody leads");
  EXPECT_EQ(until(10), "at time 10, 1 node never learnt the result");
  EXPECT_EQ(until(11), std::nullopt);
}

TEST(Contract, LossStrikesEachMessageWithItsChance) {
  // A lone initiator's lap and the news take seven messages on a ring of four.
  const Election election = prepare("ring:4", {.algorithm = "chang-roberts", .initiators = "0", .loss = 0.1});
  const double survives = std::pow(0.9, 7), trials = 5000;
  EXPECT_NEAR(run_trials(election, {.trials = 5000}).sums.failures(), trials * (1 - survives),
              4 * std::sqrt(trials * survives * (1 - survives)));
}

TEST(Contract, ACrashedNodeDoesNotPassOnTheAnnouncement) {
  const RunResult run = run_election(
      prepare(
          "ring:6",
          {.algorithm = "chang-roberts", .ids = "descending", .delay = "const:1", .faults = "6.5 crash 2"}),
      0);
  EXPECT_EQ(run.failure, "3 nodes never learnt the result");
}

/// Its fields and its identity are what the toolkit's own once were.
struct Namesake {
  static constexpr const char* name = "namesake";
  static constexpr Assumptions assumes{.identities = true};
  using Message = Messages<Value>;
  static std::uint64_t message_bound(Size /*size*/) { return UINT64_MAX; }

  Identity election = 0, informed = 0;
  ELECT_FIELDS(election, informed)

  Rule on_start(auto& node) {
    election = informed = node.identity();
    return lead(node, {"leads"});
  }
  static Rule on_message(auto& /*node*/, Port /*in*/, const Value& /*value*/) { return {"ignores it"}; }
};

TEST(Contract, AUsersNamesAndLargestNumbersAreRecordedAsTheyAre) {
  const ElectionOptions options{.ids = "4294967295"};
  const Election election = own<Namesake>("path:1", options);
  std::string trace;
  EXPECT_EQ(
      trace_run({"path:1", election, options}, 0, [&](std::string_view line) { trace += line; }).failure,
      std::nullopt);
  EXPECT_THAT(trace,
              HasSubstr(R"("state":{"election":4294967295,"informed":4294967295,"wrapper.informed":true})"));
  EXPECT_EQ(check_own(election).verdict, Verdict::ok);
}

TEST(Stepping, EveryOrderOfStepsGivesTheCheckersRange) {
  const Election election = prepare("ring:3", {.algorithm = "kkm"});
  SteppedRun run(election.instance(0), election.plan.message_bound);
  std::set<std::uint64_t> counts;
  std::set<std::pair<std::vector<Values>, std::uint64_t>> seen;
  const auto explore = [&](const auto& self) -> void {
    EXPECT_EQ(run.failure(), std::nullopt);
    if (run.is_over()) counts.insert(run.outcome().messages);
    for (const ScheduledStep& step : run.enabled()) {
      const auto before = run.snapshot();
      run.take(step);
      if (seen.emplace(run.snapshot(), run.outcome().messages).second) self(self);
      run.back();
      EXPECT_EQ(run.snapshot(), before);
    }
  };
  explore(explore);
  const CheckResult checked = check_schedules(election.instance(0), election.plan.message_bound, {});
  EXPECT_EQ(*counts.begin(), checked.fewest_messages);
  EXPECT_EQ(*counts.rbegin(), checked.most_messages);
}

TEST(Stepping, AnInjectedFaultCanBeTakenBack) {
  const Election election = prepare("ring:4", {.algorithm = "chang-roberts"});
  SteppedRun run(election.instance(0), election.plan.message_bound);
  const auto finish = [&] {
    while (!run.is_over()) run.take(run.enabled().at(0));
    return run.failure();
  };
  run.inject({.kind = Fault::Kind::crash, .nodes = {2}});
  EXPECT_FALSE(run.nodes()[2].running);
  EXPECT_THROW(run.inject({.kind = Fault::Kind::crash, .nodes = {2}}), InputError);
  EXPECT_EQ(finish(), "nobody leads");
  run.back(run.history().size());
  EXPECT_EQ(finish(), std::nullopt);
}

}  // namespace
}  // namespace elect
