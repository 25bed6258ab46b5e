#include "elect/io/text/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cstdint>
#include <memory>

#include "elect/support/error.hpp"

namespace elect {

std::string to_utf8(const std::string& name, std::string bytes, const std::string& encoding) {
  constexpr std::size_t longest_character = 4;
  std::size_t unread = bytes.size(), room = longest_character * bytes.size();
  const auto text = std::make_unique_for_overwrite<char[]>(room);
  char *in = bytes.data(), *out = text.get();

  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw InputError("there is no encoding '{}'. Give --encoding a name from `iconv --list`, such as cp1252",
                     encoding);
  }
  iconv(converter, &in, &unread, &out, &room);
  iconv(converter, nullptr, nullptr, &out, &room);  // Some hold a letter back in case an accent follows.
  iconv_close(converter);
  if (unread != 0) {
    throw InputError("{}, line {}: byte 0x{:02X} starts no character in {}. Check --encoding", name,
                     1 + std::count(text.get(), out, '\n'), static_cast<unsigned char>(*in), encoding);
  }
  return {text.get(), out};
}

bool is_utf8(std::string_view bytes) {
  namespace utf = boost::locale::utf;
  for (const auto* next = bytes.begin(); next != bytes.end();) {
    const utf::code_point code = utf::utf_traits<char>::decode(next, bytes.end());
    if (code == 0 || code == utf::illegal || code == utf::incomplete) return false;
  }
  return true;
}

}  // namespace elect
