#pragma once

#include <span>
#include <string>

#include "elect/report/json_values.hpp"
#include "elect/report/trace/narration.hpp"

namespace elect {

/// Adds what an event's line says in the protocol's own words: its rule, and what it sent.
void add_recorded_words(const Json& event, std::span<const std::string> kinds, ToldStep& step);

}  // namespace elect
