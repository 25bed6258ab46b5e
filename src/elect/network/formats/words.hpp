#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace elect {

/// The first byte that is not UTF-8, or is a control character other than tab and '\n'. Otherwise npos.
std::size_t find_non_text(std::string_view bytes);

/// Equal but for the case of ASCII letters.
bool same_word(std::string_view left, std::string_view right);

/// Whether the text is one of the ways in which programs write a missing or infinite number.
bool means_no_number(std::string_view text);

/// The start of the text's first line, short enough to quote in a message.
std::string excerpt(std::string_view text);

}  // namespace elect
