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

/// Removes the line's end too.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

inline bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

/// Unicode's form NFC, in which a letter with an accent has only one spelling.
std::string composed(std::string_view text);

/// The same for all texts that differ only in letter case, the width of characters, or unseen ones.
std::string folded(std::string_view text);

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
