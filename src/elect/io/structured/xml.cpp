#include "elect/io/structured/xml.hpp"

#include "elect/io/readers.hpp"
#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {

pugi::xml_document parse_xml(const Source& source, std::string_view expected) {
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(source.text().data(), source.text().size(),
                           pugi::parse_default | pugi::parse_doctype, pugi::encoding_utf8);
  const pugi::xml_node root = document.document_element();
  // A web page is rarely well-formed XML, but the part before the first error is there.
  if (same_word(tag(root), "html") || same_word(trim(source.text()).substr(0, 14), "<!doctype html")) {
    source.fail(at(root), "the file is an HTML page, not {}. Download the raw file instead", expected);
  }
  if (!result) source.fail(result.offset, "this is not well-formed XML: {}", result.description());
  for (const pugi::xml_node part : document.children()) {
    if (part.type() == pugi::node_doctype &&
        std::string_view(part.value()).find("<!ENTITY") != std::string_view::npos) {
      source.fail(at(part),
                  "the file defines XML entities, which are not expanded. Write their text in place");
    }
  }
  return document;
}

pugi::xml_node root_element(const Source& source, const pugi::xml_document& document, std::string_view name) {
  const pugi::xml_node root = document.document_element();
  if (tag(root) != name) source.fail(at(root), "expected <{}>, but found <{}>", name, excerpt(root.name()));
  for (const pugi::xml_node part : document.children()) {
    if (part.type() == pugi::node_element && part != root)
      source.fail(at(part), "<{}> follows the end of <{}>. Keep one document in a file", excerpt(part.name()),
                  name);
  }
  return root;
}

std::string_view required(const Source& source, pugi::xml_node element, const char* attribute) {
  const std::string_view value = element.attribute(attribute).value();
  if (value.empty()) source.fail(at(element), "<{}> has no {}", element.name(), attribute);
  return value;
}

std::string xml_encoding(const std::string& /*name*/, std::string_view bytes) {
  constexpr std::size_t room_for_declaration = 512;
  pugi::xml_document start;
  const pugi::xml_encoding found =
      start.load_buffer(bytes.data(), std::min(bytes.size(), room_for_declaration), pugi::parse_declaration)
          .encoding;
  if (found == pugi::encoding_utf16_le) return "UTF-16LE";
  if (found == pugi::encoding_utf16_be) return "UTF-16BE";
  const std::string declared = start.first_child().attribute("encoding").value();
  return same_word(declared, "UTF-8") ? "" : declared;
}

}  // namespace elect
