#pragma once

#include <string>
#include <string_view>

namespace elect {

/// With a ? in place of whatever a terminal would obey rather than show: control codes, marks that turn the
/// direction of writing, and bytes that are not UTF-8. The ASCII codes in `kept` stay.
std::string printable(std::string_view text, std::string_view kept);

inline std::string printable(std::string_view text) { return printable(text, ""); }

/// The same JSON, with such characters as \u escapes.
std::string printable_json(std::string_view json);

}  // namespace elect
