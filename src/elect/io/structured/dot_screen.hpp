#pragma once

#include "elect/io/text/source.hpp"

namespace elect {

inline constexpr std::size_t max_dot_depth = 100;

/// Near 2,500 links cgraph's parser runs out of stack, and stays broken for the next file.
inline constexpr std::size_t max_dot_chain = 2000;

/// Refuses the DOT that cgraph would misread, or spend unbounded time and memory on: names that it splits in
/// two, unclosed comments and strings, deep nesting, long chains, and groups that multiply into too many
/// links.
void screen_dot(const Source& source);

}  // namespace elect
