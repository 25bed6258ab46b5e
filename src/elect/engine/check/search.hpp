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
  std::vector<Taken> path;
  std::optional<std::size_t> cycle_start;  ///< For an endless run: the steps from here on repeat.
  bool over_bound = false;
  bool is_final = false;         ///< Its cycle was picked with care, and a shorter one might be no fault.
  bool path_is_missing = false;  ///< Some run breaks the bound, and it is yet to be found.
};

struct SearchResult {
  Stop stop = Stop::finished;
  std::uint64_t states = 0;
  std::uint64_t transitions = 0;
  std::uint64_t fewest_messages = 0;  ///< Like the most, valid only if the search finished.
  std::uint64_t most_messages = 0;
  std::vector<bool> winners;  ///< By node.
  bool cut = false;           ///< By the limit on timeouts.
  double overrun_chance = 0;  ///< At most, that a run passes a guessed bound. Nothing beyond was explored.
  Violation violation;
};

/// Explores every run, depth first, up to the first violation. Any endless run is one.
SearchResult search(const System& system, bool reduce, const Limits& limits);

}  // namespace elect::check
