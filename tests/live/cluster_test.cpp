// A user's protocols in a cluster of real processes.
#include "elect/live/cluster/cluster.hpp"

#include <gmock/gmock.h>

#include "elect/io/load.hpp"
#include "elect/main.hpp"

// Named, because Clang warns of a field list's unused names in an anonymous namespace.
namespace elect::live::tests {

/// Each node knows its neighbours, so in a clique the greatest can wait and then lead. Its parameter spoils
/// that.
struct Greatest {
  enum Flaw : int { none, all_lead, gives_up };

  struct Settings {
    Parameter<int> flaw{none, "How to go wrong"};
    ELECT_FIELDS(flaw)
  };

  struct Unused {
    static constexpr const char* name = "unused";
    ELECT_FIELDS()
  };

  static constexpr const char* name = "greatest";
  static constexpr Assumptions assumes{.network = NetworkClass::clique,
                                       .identities = true,
                                       .start = Start::everyone,
                                       .knows = {.n = true, .neighbours = true},
                                       .synchronous = true,
                                       .announce = false};
  using Message = Messages<Unused>;
  static std::uint64_t message_bound(Size /*size*/) { return 0; }

  std::uint32_t rounds = 0;
  ELECT_FIELDS(rounds)

  Rule on_start(auto& /*node*/) { return {"waits"}; }

  Rule on_round(auto& node, const auto& /*inbox*/) {
    if (++rounds != node.n()) return {"waits"};
    if (node.settings().flaw == gives_up) {
      node.fail("it has had enough");
      return {"gives up"};
    }
    Identity greatest = node.identity();
    for (Port port = 0; port < node.degree(); ++port) greatest = std::max(greatest, node.neighbour(port));
    if (greatest == node.identity() || node.settings().flaw == all_lead) return lead(node, {"leads"});
    node.follow(greatest);
    return {"follows the greatest"};
  }
};

struct Ending {
  Cluster::End end;
  std::string failure, events;
};

Ending run_once(const std::string& flaw) {
  const Election election = prepare_election(
      {own_algorithm<Greatest>()}, std::make_shared<const Network>(load_network("clique:3").network),
      {.ids = "5,9,7", .params = {"flaw=" + flaw}});
  Cluster cluster(election.network(), {.once = true,
                                       .deadline = Duration(60'000),
                                       .election = std::make_shared<const Instance>(election.instance(0)),
                                       .serve = [](const DaemonOptions& options) { Daemon(options).run(); }});
  std::string events;
  const Cluster::End end =
      cluster.run({[&](std::string_view line) { events += line; }, [](std::string_view) {}});
  return {end, cluster.failure(), events};
}

TEST(LiveCluster, GivesAProtocolItsRoundsAndWhatItKnows) {
  const Ending ending = run_once("0");
  EXPECT_EQ(ending.end, Cluster::End::agreed);
  EXPECT_THAT(ending.events, testing::HasSubstr(R"("event":"leader","node":"1")"));
}

TEST(LiveCluster, SaysWhyAProtocolFailed) {
  for (const auto& [flaw, why] : {std::pair{"1", "both lead"}, {"2", "gave up: it has had enough"}}) {
    const Ending ending = run_once(flaw);
    EXPECT_EQ(ending.end, Cluster::End::failed);
    EXPECT_THAT(ending.failure, testing::EndsWith(why));
  }
}

}  // namespace elect::live::tests
