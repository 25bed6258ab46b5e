#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;

namespace elect {

/// Networks pack to about a tenth, and bombs to a thousandth. Small files may pack as well as they like.
inline constexpr std::uint64_t max_gzip_ratio = 200;
inline constexpr std::uint64_t gzip_bytes_at_any_ratio = std::uint64_t{128} << 20;

/// Gives the next bytes, which last until the next call, or none at the end.
using NextBlock = std::function<std::string_view()>;

/// Unpacks one gzip member after another. zlib's own gzread would silently drop whatever else follows one.
class Gunzip {
 public:
  static bool starts(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

  Gunzip(std::string name, NextBlock next_packed);
  ~Gunzip();
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;

  std::string_view next_block();

 private:
  bool refill();

  std::string name_;
  NextBlock next_packed_;
  std::unique_ptr<z_stream_s> stream_;
  std::string block_;
  std::uint64_t packed_bytes_ = 0, unpacked_bytes_ = 0;
  bool between_members_ = false;
};

}  // namespace elect
