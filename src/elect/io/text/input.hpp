#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "elect/io/text/gzip.hpp"

namespace elect {

/// After unpacking. It bounds what is held at once, so in a file of many graphs, each line.
inline constexpr std::uint64_t max_file_bytes = std::uint64_t{4} << 30;

/// The bytes of a file, or for "-" of standard input: unpacked if they are gzip, and recoded to UTF-8 if an
/// encoding is named.
class Input {
 public:
  explicit Input(const std::string& path, const std::string& encoding = "");

  const std::string& name() const { return name_; }

  std::string read_rest();

  /// Without its line end; none after the last. Only one block of the input is held meanwhile.
  std::optional<std::string> read_line();

 private:
  std::string_view read_stored_block();
  bool refill();
  void append(std::string& text, std::size_t count);

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::uint64_t expected_bytes_ = 0;
  std::string block_, recoded_;
  std::string_view unread_;  ///< Within one of those, or within the block of `gunzip_`.
  std::optional<Gunzip> gunzip_;
};

}  // namespace elect
