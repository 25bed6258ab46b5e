#include "elect/engine/instance.hpp"

#include <utility>

#include "elect/engine/random.hpp"

namespace elect {

Instance::Instance(std::shared_ptr<const AnyProtocol> protocol, std::shared_ptr<const Scenario> scenario,
                   std::uint64_t trial)
    : protocol_(std::move(protocol)), scenario_(std::move(scenario)), trial_(trial) {
  scenario_->draw_identities(trial, identities);
}

void Instance::set_faults(const FaultPlan& plan) { scenario_ = scenario_->under(plan); }

Turn Instance::turn_of(NodeIndex node) const {
  return {.degree = network().degree(node),
          .identity = identities[node],
          .weight = scenario_->weight(node),
          .direction = [this, node](Port port) { return network().direction(node, port); },
          .random = [this, node](const Draw& draw) { return random(node, draw); },
          .script = scenario_->faults ? &scenario_->faults->scripts[node] : nullptr,
          .node = node};
}

Instance::Step Instance::step(NodeIndex node, NodeState& state, Stimulus stimulus, Port in,
                              const Memory& message) const {
  Turn turn = turn_of(node);
  const bool asleep = !std::exchange(state.started, true);
  const bool woken =
      asleep && stimulus == Stimulus::message && protocol_->description().assumes.start != Start::initiators;
  if (woken) protocol_->on_start(state.memory, turn);
  const Rule rule = stimulus == Stimulus::start   ? protocol_->on_start(state.memory, turn)
                    : stimulus == Stimulus::timer ? protocol_->on_timer(state.memory, turn)
                                                  : protocol_->on_message(state.memory, turn, in, message);
  return {rule, woken, std::move(turn)};
}

std::uint32_t Instance::random(NodeIndex node, const Draw& draw) const {
  for (const FixedDraw& fixed : fixed_draws) {
    if (fixed.node == node && fixed.draw == draw) return fixed.bits;
  }
  const Randomness randomness(scenario_->seed);
  const std::uint32_t bits = random_bits(randomness.trial_key(trial_), randomness.place_key(node, draw));
  return choose_draw ? choose_draw({node, draw, bits}) : bits;
}

}  // namespace elect
