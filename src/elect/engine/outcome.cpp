#include "elect/engine/outcome.hpp"

#include <fmt/format.h>

#include "elect/support/text.hpp"

namespace elect {

unsigned Outcome::phases() const {
  unsigned end = max_count_phases;
  while (end > 0 && counts[end - 1] == decltype(counts)::value_type{}) --end;
  return end;
}

std::optional<std::string> find_failure(const Outcome& outcome, const Scenario& scenario,
                                        std::uint64_t message_bound) {
  const Network& network = *scenario.network;
  if (outcome.second_leader != no_node) {
    return fmt::format("two nodes lead, {} and {}", network.describe(outcome.leader),
                       network.describe(outcome.second_leader));
  }
  if (outcome.complaint != nullptr) {
    return fmt::format("node {} could not go on: {}", network.describe(outcome.complainer),
                       outcome.complaint);
  }
  if (const std::uint64_t limit = scenario.message_limit(message_bound); outcome.messages > limit) {
    return fmt::format("{} were sent, above the bound of {}", counted(outcome.messages, "message"),
                       with_commas(limit));
  }
  if (scenario.faults) return RunHistory::at_end(scenario, outcome).failure();
  if (outcome.leader == no_node) return "nobody leads";
  if (outcome.misinformed != no_node) {
    return fmt::format("node {} follows someone who does not lead", network.describe(outcome.misinformed));
  }
  if (const NodeIndex unaware = network.node_count() - 1 - outcome.followers; unaware != 0) {
    return fmt::format("{} never learnt the result", counted(unaware, "node"));
  }
  return std::nullopt;
}

}  // namespace elect
