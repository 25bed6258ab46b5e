#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "elect/engine/any_protocol.hpp"
#include "elect/engine/scenario.hpp"

namespace elect {

enum class Stimulus : std::uint8_t { start, timer, message };

/// A draw whose value is chosen instead of following from the seed.
struct FixedDraw {
  NodeIndex node;
  Draw draw;
  std::uint32_t bits;
};

/// One election with everything settled but its schedule.
class Instance {
 public:
  struct NodeState {
    Memory memory;
    bool started = false;  ///< Or has had a message, after which it may not start.
  };

  struct Step {
    Rule rule;
    bool woken;  ///< The message started the node first.
    Turn turn;
  };

  Instance(std::shared_ptr<const AnyProtocol> protocol, std::shared_ptr<const Scenario> scenario,
           std::uint64_t trial);

  const AnyProtocol& protocol() const { return *protocol_; }
  const Scenario& scenario() const { return *scenario_; }
  const Network& network() const { return *scenario_->network; }
  std::uint64_t trial() const { return trial_; }

  NodeState initial_state(NodeIndex node) const { return {protocol_->initial_state(network().degree(node))}; }

  void set_faults(const FaultPlan& plan);

  Turn turn_of(NodeIndex node) const;

  /// Runs a handler. `in` and `message` count only for a message.
  Step step(NodeIndex node, NodeState& state, Stimulus stimulus, Port in, const Memory& message) const;

  std::vector<Identity> identities;
  std::vector<FixedDraw> fixed_draws;

  /// If set, it is asked for each draw that is not fixed, and is given the seed's value.
  std::function<std::uint32_t(const FixedDraw&)> choose_draw;

 private:
  std::uint32_t random(NodeIndex node, const Draw& draw) const;

  std::shared_ptr<const AnyProtocol> protocol_;
  std::shared_ptr<const Scenario> scenario_;
  std::uint64_t trial_;
};

}  // namespace elect
