#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace elect {

/// Far beyond what a protocol's state needs. It bounds the parser's stack.
inline constexpr std::size_t max_event_depth = 1000;

/// What a trace's reader needs of an event. A number that is missing or of another type is UINT64_MAX, and
/// such a text is empty.
struct EventOutline {
  struct Send {
    std::uint64_t message, port, kind;
  };

  struct Standing {
    std::string role;
    bool has_epoch;
  };

  std::string event;
  std::uint64_t node, message;
  bool has_time_and_rule, woken, lost;
  std::vector<Send> sends;
  std::optional<std::string> notice;
  std::optional<Standing> standing;
};

/// Empty for the end line, and for one that has not the form of an event.
std::optional<EventOutline> outline_event(std::string_view line);

}  // namespace elect
