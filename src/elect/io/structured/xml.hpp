#pragma once

#include <algorithm>
#include <pugixml.hpp>
#include <string_view>

#include "elect/io/text/source.hpp"

namespace elect {

/// Refuses web pages, malformed XML and entity definitions. `expected` names the format in messages.
pugi::xml_document parse_xml(const Source& source, std::string_view expected);

/// The only outermost element, which must have that tag.
pugi::xml_node root_element(const Source& source, const pugi::xml_document& document, std::string_view name);

std::string_view required(const Source& source, pugi::xml_node element, const char* attribute);

/// Without its namespace prefix. Empty for text.
inline std::string_view tag(pugi::xml_node element) {
  const std::string_view name = element.name();
  return name.substr(name.find(':') + 1);
}

inline Offset at(pugi::xml_node element) { return std::max<std::ptrdiff_t>(element.offset_debug(), 0); }

}  // namespace elect
