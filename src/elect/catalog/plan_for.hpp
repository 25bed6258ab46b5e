#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "elect/catalog/algorithm.hpp"
#include "elect/compose/announcement.hpp"
#include "elect/engine/erased.hpp"
#include "elect/engine/simulate/simulator.hpp"

namespace elect {

/// Compiles a whole protocol into the runtimes.
template <class Protocol>
Plan plan_as_is(const std::string& route, std::uint64_t message_bound,
                const SettingsOf<Protocol>& settings = {}) {
  Plan plan{.assumes = Protocol::assumes, .route = route, .message_bound = message_bound};
  plan.make_engine = [=](const std::shared_ptr<const Scenario>& scenario) -> std::unique_ptr<Engine> {
    return std::make_unique<Simulator<Protocol>>(scenario, settings, message_bound);
  };
  plan.make_protocol = [=] { return std::make_shared<const Erased<Protocol>>(settings); };
  return plan;
}

/// The same for an election, followed by its announcement.
template <class Protocol>
Plan plan_for(const std::string& route, std::uint64_t message_bound,
              const SettingsOf<Protocol>& settings = {}) {
  static_assert(is_valid_protocol<Protocol>());
  Plan plan = plan_as_is<Announced<Protocol>>(route, message_bound, settings);
  if constexpr (requires { Protocol::count_names; }) plan.count_names = Protocol::count_names;
  return plan;
}

}  // namespace elect
