#pragma once

#include <functional>
#include <memory>
#include <string>

#include "elect/live/options.hpp"
#include "elect/live/status.hpp"

namespace elect::live {

/// All are optional, and all but `noticed` run on the thread that calls `Node::run`. The links are served by
/// another thread, so a slow callback misses no heartbeat; but the next callback waits for it.
struct Callbacks {
  std::function<void(const Status&)> gained;
  /// Follows each `gained` exactly once, even one that threw. The node hands over only once it returns.
  std::function<void()> lost;
  /// Comes after the `gained` or `lost` that the same change causes.
  std::function<void(const Status&)> changed;
  /// A line for people: a link that came or went, or a refusal with its cause. Limited in rate.
  std::function<void(const std::string&)> log;
  /// Like `changed`, but at once, even while `lost` is busy. It runs on the links' thread and must not wait.
  std::function<void(const Status&)> noticed;
};

/// One node of a real network. docs/live.md says what is promised.
class Node {
 public:
  /// Starts to listen. Throws an InputError if it cannot, or if the options are wrong.
  Node(const NodeOptions& options, Callbacks callbacks);
  /// Waits for a `run` on another thread to end, after asking it to.
  ~Node();

  /// Takes part until `stop`, or until a callback throws. Either way a leader resigns first. Call it once.
  void run();

  // These three only ask, and are safe in any thread, callback or signal handler.
  void stop();
  /// A leader steps down, and all nodes have their fair chance.
  void rotate();
  /// A leader steps down, and wins again only if nobody else can.
  void resign();

 private:
  class Runner;
  std::unique_ptr<Runner> runner_;
};

}  // namespace elect::live
