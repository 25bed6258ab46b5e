#include "elect/live/node.hpp"

#include <gtest/gtest.h>

#include <unistd.h>

#include <filesystem>
#include <future>
#include <stdexcept>
#include <thread>

#include "elect/support/error.hpp"

namespace elect::live {
namespace {

/// On any free port.
NodeOptions lone_node() {
  return {.name = "a", .listen = {"127.0.0.1", 0}, .key = Key::fresh(), .grace = {}};
}

TEST(LiveNode, LostFollowsGainedWhicheverCallbackThrows) {
  for (const char thrower : {'g', 'c', 'l'}) {
    std::string calls;
    const auto note = [&](char call) {
      calls += call;
      if (call == thrower) throw std::range_error("from a callback");
    };
    NodeOptions options = lone_node();
    options.rotate = Duration(1);
    Node node(options, {.gained = [&](const Status&) { note('g'); },
                        .lost = [&] { note('l'); },
                        .changed =
                            [&](const Status& status) {
                              if (status.state == State::leader) note('c');
                            }});
    EXPECT_THROW(node.run(), std::range_error);
    EXPECT_EQ(calls, thrower == 'g' ? "gl" : "gcl");
  }
}

TEST(LiveNode, DestructionEndsTheTerm) {
  std::promise<void> gained;
  int lost = 0;
  std::future<void> running;
  {
    Node node(lone_node(), {.gained = [&](const Status&) { gained.set_value(); }, .lost = [&] { ++lost; }});
    running = std::async(std::launch::async, [&node] { node.run(); });
    gained.get_future().wait();
  }
  EXPECT_EQ(lost, 1);
  running.get();
}

TEST(LiveNode, CallbacksMayRotateAndStop) {
  std::string calls;
  Node node(lone_node(), {.gained =
                              [&](const Status&) {
                                calls += 'g';
                                calls.size() < 5 ? node.rotate() : node.stop();
                              },
                          .lost = [&] { calls += 'l'; }});
  node.run();
  EXPECT_EQ(calls, "glglgl");
}

TEST(LiveNode, ANodeThatHasEndedRefusesAnOverviewAtOnce) {
  Node node(lone_node(), {});
  node.stop();
  node.run();
  const auto asked = std::chrono::steady_clock::now();
  EXPECT_THROW(node.overview(), InputError);
  EXPECT_LT(std::chrono::steady_clock::now() - asked, std::chrono::seconds(5));
}

/// A node that is its own majority.
class LoneVoter : public testing::Test {
 protected:
  LoneVoter() {
    options.voters = options.default_voters();
    options.lease = Duration(500);
    options.state_dir = testing::TempDir() + "elect-votes-" + std::to_string(getpid());
  }
  ~LoneVoter() override { std::filesystem::remove_all(options.state_dir); }

  NodeOptions options = lone_node();
};

bool soon(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 6000 && !condition(); ++tries) std::this_thread::sleep_for(Duration(5));
  return condition();
}

TEST_F(LoneVoter, TokensIncreaseThroughRotationsAndRestarts) {
  std::vector<std::uint64_t> tokens;
  for (int boot = 0; boot < 2; ++boot) {
    Node node(options, {.gained =
                            [&](const Status& status) {
                              EXPECT_TRUE(node.is_leader());
                              EXPECT_EQ(node.token(), status.token);
                              tokens.push_back(status.token);
                              tokens.size() % 2 == 1 ? node.rotate() : node.stop();
                            },
                        .lost =
                            [&] {
                              EXPECT_FALSE(node.is_leader());
                              EXPECT_EQ(node.token(), 0);
                            }});
    EXPECT_FALSE(node.is_leader());
    node.run();
  }
  ASSERT_EQ(tokens.size(), 4);
  EXPECT_GT(tokens.front(), 0);
  EXPECT_EQ(std::ranges::adjacent_find(tokens, std::greater_equal()), tokens.end());
}

TEST_F(LoneVoter, ADrainedNodeDoesNotLeadUntilResumed) {
  std::future<void> running;
  Node node(options, {});
  running = std::async(std::launch::async, [&node] { node.run(); });
  std::uint64_t first = 0;
  ASSERT_TRUE(soon([&] { return (first = std::max(first, node.token())) != 0; }));

  node.drain();
  ASSERT_TRUE(soon([&] { return !node.is_leader(); }));
  std::this_thread::sleep_for(2 * options.lease_period());
  EXPECT_FALSE(node.is_leader());
  EXPECT_EQ(node.token(), 0);

  node.resume();
  EXPECT_TRUE(soon([&] { return node.token() > first; }));
}

TEST_F(LoneVoter, OneOfThreeVotersNeverLeads) {
  options.voters = {"a", "b", "c"};
  std::future<void> running;
  Node node(options, {.gained = [](const Status&) { ADD_FAILURE() << "it leads"; }});
  running = std::async(std::launch::async, [&node] { node.run(); });
  std::this_thread::sleep_for(3 * options.lease_period());
  EXPECT_FALSE(node.is_leader());
  EXPECT_EQ(node.overview().voting.value_or(Voting{}).voters, options.voters);
}

}  // namespace
}  // namespace elect::live
