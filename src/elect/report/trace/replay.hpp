#pragma once

#include <optional>
#include <string>

#include "elect/catalog/catalog.hpp"
#include "elect/report/trace/trace_reader.hpp"

namespace elect {

struct Replayed {
  std::string heading;
  Story story;
  std::optional<std::string> note;  ///< How running it again differed from the record.
};

/// Runs the trace's schedule again if the catalogue has that very algorithm, and otherwise tells its recorded
/// events. Throws an InputError if its cycle does not close.
Replayed replay_trace(const Catalog& catalog, Trace trace);

}  // namespace elect
