#include "elect/live/node.hpp"

#include <gtest/gtest.h>

#include <future>
#include <stdexcept>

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

}  // namespace
}  // namespace elect::live
