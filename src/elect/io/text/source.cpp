#include "elect/io/text/source.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "elect/io/text/input.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

void unify_line_ends(std::string& text) {
  std::size_t size = text.find('\r');
  if (size == std::string::npos) return;
  for (std::size_t i = size; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[size++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(size);
}

}  // namespace

Source::Source(std::string name, std::string bytes, std::size_t first_line)
    : name_(std::move(name)), text_(std::move(bytes)), first_line_(first_line) {
  unify_line_ends(text_);
  // Files that were joined end to end keep their byte order marks.
  if (text_.starts_with("\uFEFF")) text_.erase(0, std::string_view("\uFEFF").size());
  if (text_.find("\uFEFF") != npos) {
    boost::replace_all(text_, "\n\uFEFF", "\n");
    inner_mark_ = text_.find("\uFEFF");
  }
  if (const Offset offset = find_non_text(text_); offset != std::string_view::npos) {
    const auto byte = static_cast<unsigned char>(text_[offset]);
    fail(offset,
         "byte 0x{:02X} is {}. Save the file as plain text in UTF-8, or name its encoding: "
         "--encoding cp1252, say, or --encoding utf-16",
         byte, byte < ' ' ? "a control code" : "not UTF-8");
  }
}

Source Source::from_file(const std::string& path, const std::string& encoding) {
  Input input(path, encoding);
  return {input.name(), input.read_rest()};
}

void Source::refuse_inner_mark() const {
  if (inner_mark_ == npos) return;
  fail(inner_mark_,
       "a byte order mark stands inside this line, as if two files were joined here. Start a new line, or "
       "remove it");
}

std::string Source::quote(Offset offset) const {
  std::string_view rest = text().substr(offset);
  return excerpt(take_line(rest));
}

std::size_t Source::line_at(Offset offset) const {
  return first_line_ + std::ranges::count(text().substr(0, offset), '\n');
}

}  // namespace elect
