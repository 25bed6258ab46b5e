#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "elect/catalog/catalog.hpp"
#include "elect/report/trace/narration.hpp"

namespace elect {

/// What it takes to run a trace again.
struct Trace {
  std::string source;
  std::shared_ptr<const Network>
      network;  ///< With weights as the attribute "weight", positions as "x" and "y".
  ElectionOptions options;
  std::uint64_t trial = 0;
  std::vector<FixedDraw> fixed_draws;
  std::vector<NodeScript> scripts;  ///< By node, under faults. Otherwise empty.
  Schedule schedule;
  std::optional<std::size_t> cycle_start;
  std::optional<std::string> failure;
};

struct TraceLimits {
  std::uint64_t nodes = max_nodes, edges = max_edges, events = UINT64_MAX, bytes = UINT64_MAX;
};

/// Takes a trace line by line. Throws an InputError with the line and cause if it is damaged,
/// cut short or of a newer version.
class TraceReader {
 public:
  explicit TraceReader(std::string name, const TraceLimits& limits = {});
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

struct Rerun {
  Election election;
  Instance instance;
  Story story;
};

/// Runs the trace's schedule in the simulator, with the catalogue's algorithm of that name. Throws an
/// InputError if a step cannot happen, or a cycle does not close.
Rerun rerun(const Catalog& catalog, const Trace& trace);

}  // namespace elect
