#include "elect/io/structured/xml.hpp"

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

}  // namespace elect
