#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "elect/live/status.hpp"

namespace elect::live {

std::string_view name_of(State state);

/// A line of JSON about this process, now.
std::string event_line(const std::string& node, const Status& status);

struct Event {
  int pid;
  Status status;
};

std::optional<Event> parse_event_line(std::string_view line);

}  // namespace elect::live
