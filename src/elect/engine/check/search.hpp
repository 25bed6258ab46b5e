#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "elect/engine/check/system.hpp"

namespace elect::check {

enum class Stop : std::uint8_t { finished, violation, memory, interrupted };

struct Limits {
  std::uint64_t message_bound;
  std::uint64_t max_bytes;

  /// Hears the number of states now and then. Returning false interrupts the search.
  std::function<bool(std::uint64_t)> keep_going;
};

/// A run that breaks a property, from the system's beginning.
struct Violation {
  std::vector<Input> path;
  std::optional<std::size_t> cycle_start;  ///< For an endless run: the steps from here on repeat.
  bool over_bound = false;
};

struct SearchResult {
  Stop stop = Stop::finished;
  std::uint64_t states = 0;
  std::uint64_t transitions = 0;
  std::uint64_t fewest_messages = 0;  ///< Like the most, valid only if the search finished.
  std::uint64_t most_messages = 0;
  std::vector<bool> winners;  ///< By node.
  Violation violation;
};

/// Explores every run, depth first, up to the first violation.
SearchResult search(const System& system, bool reduce, const Limits& limits);

}  // namespace elect::check
