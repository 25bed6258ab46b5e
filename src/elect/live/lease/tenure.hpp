#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "elect/live/options.hpp"
#include "elect/live/status.hpp"
#include "elect/live/transport/node_id.hpp"
#include "elect/protocol/port.hpp"
#include "elect/protocol/wire.hpp"

namespace elect::live {

/// The lease on a live node: its clock, its disk and its terms of office. `steady` says when to ask for it.
class Tenure {
 public:
  /// None may call back.
  struct Host {
    Port degree;
    std::function<void(Port, wire::Bytes)> send;
    std::function<void(const std::string&)> log;
    /// It holds the lease until this reading of `since_boot`. The note would release it.
    std::function<void(Duration, const std::vector<std::uint8_t>&)> renewed;
    /// A node of higher priority stands.
    std::function<void()> outranked;
  };

  static std::unique_ptr<Tenure> make(const NodeOptions& options, const NodeId& id, Host host);
  virtual ~Tenure() = default;

  virtual void start() = 0;
  virtual void on_note(Port port, wire::Bytes note) = 0;

  /// Follows every event. `leads` is `steady`'s word. Returns how long the next call can wait.
  virtual Duration on_turn(bool leads, bool stands) = 0;

  /// The network has changed, so somebody may not have heard.
  virtual void hurry() = 0;

  /// All work under that token has stopped.
  virtual void term_is_over(std::uint64_t token) = 0;

  /// Throws an InputError, and changes nothing, if the voters cannot change so.
  virtual void reconfigure(const NodeOptions& options) = 0;

  /// What is left of `steady`'s status, whose leader is `leader`. Once it gives a term as this node's, that
  /// term keeps the lease until it is over.
  virtual Status vouch_for(Status status, const NodeId& leader) = 0;

  /// Why it must not stand, if so.
  virtual std::string objection() const = 0;

  virtual Voting voting() const = 0;
};

}  // namespace elect::live
