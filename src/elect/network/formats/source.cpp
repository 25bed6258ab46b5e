#include "elect/network/formats/source.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <system_error>

#include "elect/network/formats/words.hpp"

namespace elect {
namespace {

void require_within_limit(const std::string& name, std::uint64_t bytes) {
  if (bytes > max_file_bytes)
    throw InputError("{} is past the limit of {} GiB for a file", name, max_file_bytes >> 30);
}

[[noreturn]] void fail_to_read(const std::string& name) {
  throw InputError("cannot read {}: {}", name, std::strerror(errno));
}

Source read_all(std::FILE* file, const std::string& name, std::uint64_t expected_bytes) {
  require_within_limit(name, expected_bytes);
  std::string bytes;
  bytes.reserve(expected_bytes);
  std::array<char, 1 << 16> block;
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file)) {
    require_within_limit(name, bytes.size() + count);
    bytes.append(block.data(), count);
  }
  if (std::ferror(file) != 0) fail_to_read(name);
  return {name, std::move(bytes)};
}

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

Source::Source(std::string name, std::string bytes) : name_(std::move(name)), text_(std::move(bytes)) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text_.starts_with(byte_order_mark)) text_.erase(0, byte_order_mark.size());
  unify_line_ends(text_);
  if (const Offset offset = find_non_text(text_); offset != std::string_view::npos) {
    const auto byte = static_cast<unsigned char>(text_[offset]);
    fail(offset, "byte 0x{:02X} is {}. Save the file as plain text in UTF-8", byte,
         byte < ' ' ? "a control code" : "not UTF-8");
  }
}

Source Source::from_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) fail_to_read(path);
  std::error_code unknown_size;  // As for a pipe.
  const std::uint64_t size = std::filesystem::file_size(path, unknown_size);
  return read_all(file.get(), path, unknown_size ? 0 : size);
}

Source Source::from_standard_input() { return read_all(stdin, "standard input", 0); }

std::size_t Source::line_at(Offset offset) const {
  return 1 + std::ranges::count(text().substr(0, offset), '\n');
}

}  // namespace elect
