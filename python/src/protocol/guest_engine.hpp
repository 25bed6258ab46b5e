// A Python class in the fastest simulator.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "elect/compose/announcement.hpp"
#include "elect/engine/simulate/simulator.hpp"
#include "guest.hpp"

namespace elect::python {

/// Adds what the general runtime does for an erased protocol: it wakes nodes, and tells where an exception
/// arose.
struct SimulatedGuest {
  static constexpr Assumptions assumes = Guest::assumes;
  using Message = Announced<Guest>::Message;

  struct Settings : Guest::Settings {
    const Scenario* scenario;
    const std::uint64_t* trial;
  };

  Announced<Guest> guest;
  bool started = false;

  Rule on_start(auto& node) {
    started = true;
    return noting_step(node, [&] { return guest.on_start(node); });
  }

  Rule on_timer(auto& node) {
    return noting_step(node, [&] { return guest.on_timer(node); });
  }

  Rule on_message(auto& node, Port in, const auto& message) {
    if (!started && node.settings().run->protocol.assumes().wakes()) on_start(node);
    return noting_step(node, [&] { return guest.on_message(node, in, message); });
  }

 private:
  static Rule noting_step(auto& node, const auto& step) {
    try {
      return step();
    } catch (const HandlerError& error) {
      error.note_step(*node.settings().scenario, *node.settings().trial, node.runtime().index(), node.time());
      throw;
    }
  }
};

class GuestEngine final : public Engine {
 public:
  GuestEngine(std::shared_ptr<ProtocolClass> protocol, const std::shared_ptr<const Scenario>& scenario,
              std::uint64_t message_bound)
      : protocol_(std::move(protocol)),
        host_(*protocol_, false),
        simulator_(scenario, {{&host_, nullptr}, scenario.get(), &trial_}, message_bound) {}

  const Outcome& run(std::uint64_t trial) override {
    trial_ = trial;
    simulator_.keep_going = keep_going;
    host_.clear();
    return simulator_.run(trial);
  }

 private:
  std::shared_ptr<ProtocolClass> protocol_;
  RunHost host_;
  std::uint64_t trial_ = 0;
  Simulator<SimulatedGuest> simulator_;
};

}  // namespace elect::python
