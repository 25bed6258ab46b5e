#pragma once

#include <string>
#include <string_view>

namespace elect {

/// Text as one RFC 4180 field. What a spreadsheet would run as a formula gets an apostrophe in front.
std::string csv_field(std::string_view raw);

}  // namespace elect
