#pragma once

#include <string>

namespace elect {

/// Recodes the bytes of the file `name` from any encoding that `iconv --list` shows.
std::string to_utf8(const std::string& name, std::string bytes, const std::string& encoding);

}  // namespace elect
