#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "elect/engine/faults/promise.hpp"
#include "elect/protocol/protocol.hpp"
#include "elect/protocol/validation.hpp"

namespace elect {

/// Memory for a plain value whose type only its protocol knows.
using Memory = std::vector<std::uint64_t>;

constexpr std::size_t words_for(std::size_t bytes) {
  return (bytes + sizeof(std::uint64_t) - 1) / sizeof(std::uint64_t);
}

namespace action {

struct Send {
  Port port;
  Memory message;
  bool announcement;
};

struct SetTimer {
  double delay;
};

struct Follow {
  std::optional<Identity> leader;
};

struct Fail {
  const char* reason;
};

struct Count {
  unsigned column, phase;
};

}  // namespace action

/// Something that a handler did. A Victory means that it took the lead.
using Action = std::variant<action::Send, action::SetTimer, Victory, action::Follow, action::Fail,
                            action::Count, NodeReport>;

/// One call of a handler: what it may know, and what it did.
struct Turn {
  Port degree;
  Identity identity;
  double weight;
  std::function<Direction(Port)> direction;
  std::function<std::uint32_t(const Draw&)> random;
  const NodeScript* script;  ///< Only under faults.
  NodeIndex node;            ///< Not for handlers: no real node knows it.

  std::vector<Action> actions;
  std::vector<Port> touched_ports;

  /// The fault that the handler was called for, if any.
  const FaultNotice* notice() const {
    return actions.empty() ? nullptr : std::get_if<FaultNotice>(std::get_if<NodeReport>(&actions.front()));
  }
};

/// The node that a handler sees when its actions are recorded instead of carried out.
template <class Protocol>
class RecordingNode {
  using PortState = PortStateOf<Protocol>;

 public:
  RecordingNode(Turn& turn, PortState* ports, const SettingsOf<Protocol>& settings)
      : turn_(&turn), ports_(ports), settings_(&settings) {}

  Port degree() const { return turn_->degree; }
  double weight() const { return turn_->weight; }
  const SettingsOf<Protocol>& settings() const { return *settings_; }
  std::uint32_t random(const Draw& draw) const { return turn_->random(draw); }

  Identity identity() const {
    require_identities<Protocol>();
    return turn_->identity;
  }

  Direction direction(Port port) const {
    require_directions<Protocol>();
    return has(port) ? turn_->direction(port) : Direction::east;
  }

  PortState& port(Port port) const {
    if (!has(port)) return ports_[degree()];  // A spare.
    turn_->touched_ports.push_back(port);
    return ports_[port];
  }

  void send(Port port, const auto& message) const { transmit(port, message, false); }
  void announce(Port port, const auto& message) const { transmit(port, message, true); }
  void set_timer(double delay) const {
    is_valid_timer(delay) ? record(action::SetTimer{delay}) : fail(invalid_timer);
  }
  void lead(const Victory& victory = {}) const { record(victory); }
  void follow(Nothing /*anonymous leader*/) const { record(action::Follow{}); }
  void follow(Identity leader) const { record(action::Follow{leader}); }
  void fail(const char* reason) const { record(action::Fail{reason}); }
  void count(unsigned column, unsigned phase) const { record(action::Count{column, phase}); }
  const NodeScript& script() const { return *turn_->script; }
  void report(const NodeReport& report) const { record(report); }

 private:
  void record(Action action) const { turn_->actions.push_back(std::move(action)); }

  bool has(Port port) const {
    if (port >= degree()) fail(missing_port);
    return port < degree();
  }

  void transmit(Port port, const auto& kind, bool announcement) const {
    if (!has(port)) return;
    const auto message = as_message<Protocol>(kind);
    Memory memory(words_for(sizeof message));
    std::memcpy(memory.data(), &message, sizeof message);
    record(action::Send{port, std::move(memory), announcement});
  }

  Turn* turn_;
  PortState* ports_;
  const SettingsOf<Protocol>* settings_;
};

}  // namespace elect
