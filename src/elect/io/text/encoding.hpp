#pragma once

#include <string>
#include <string_view>

namespace elect {

/// Recodes the bytes of the file `name` from any encoding that `iconv --list` shows.
std::string to_utf8(const std::string& name, std::string bytes, const std::string& encoding);

/// Text in UTF-16 is not, for its nulls.
bool is_utf8(std::string_view bytes);

}  // namespace elect
