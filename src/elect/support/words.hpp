#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace elect {

inline constexpr std::size_t npos = std::string_view::npos;

// Lambdas, because `take_while` would call a function through its pointer.
inline constexpr auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
inline constexpr auto is_digit = [](char c) { return c >= '0' && c <= '9'; };

template <class Test>
std::string_view take_while(std::string_view& text, Test test) {
  const std::string_view taken(text.begin(), std::find_if_not(text.begin(), text.end(), test));
  text.remove_prefix(taken.size());
  return taken;
}

/// The first byte that is not UTF-8, or is a control character other than tab and '\n'. Otherwise npos.
std::size_t find_non_text(std::string_view bytes);

/// Equal but for the case of ASCII letters.
bool same_word(std::string_view left, std::string_view right);

/// Whether the text is "inf" or "infinity", with any sign and letter case.
bool means_infinity(std::string_view text);

/// Whether the text is one of the ways in which programs write a missing or infinite number.
bool means_no_number(std::string_view text);

/// The start of the text's first line, short enough to quote in a message.
std::string excerpt(std::string_view text);

}  // namespace elect
