#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "elect/catalog/options.hpp"
#include "elect/report/trace/narration.hpp"

namespace elect {

/// What it takes to tell a trace, or to run it again.
struct Trace {
  std::string source, shape, route;
  std::vector<std::string> kinds, timers;
  std::shared_ptr<const Network>
      network;  ///< With weights as the attribute "weight", positions as "x" and "y".
  ElectionOptions options;
  std::uint64_t trial = 0;
  std::vector<FixedDraw> fixed_draws;
  std::vector<NodeScript> scripts;  ///< By node, under faults. Otherwise empty.
  Schedule schedule;
  std::optional<std::size_t> cycle_start;
  Story story;  ///< As recorded. It has steps only if the reader was asked to tell them.
};

struct TraceLimits {
  std::uint64_t nodes = max_nodes, edges = max_edges, events = UINT64_MAX, bytes = UINT64_MAX;
};

/// Takes a trace line by line. Throws an InputError with the line and cause if it is damaged,
/// cut short or of a newer version.
class TraceReader {
 public:
  /// What is done with the events. Those that this program has just written need only be counted.
  enum class Events : std::uint8_t { counted, checked, told };

  TraceReader(std::string name, Events events, const TraceLimits& limits = {});
  ~TraceReader();

  void add_line(std::string_view line);
  Trace finish();

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

/// Gives each line of a file to `sink`, without its line end.
void for_each_trace_line(const std::string& path, const std::function<void(std::string_view)>& sink);

Trace read_trace(const std::string& path);

}  // namespace elect
