// Frames on a byte stream: a zero, the content and its CRC-32 with their zeros removed by COBS, and
// a zero. This much is the same in every version of the wire format.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "elect/protocol/wire.hpp"

namespace elect::link {

using wire::Bytes;

inline constexpr std::size_t checksum_size = 4;
/// By how much a frame is longer than its content.
inline constexpr std::size_t frame_overhead = checksum_size + 3;
/// With the checksum it fits one COBS block, so a frame can be encoded in place.
inline constexpr std::size_t max_content_size = 253 - checksum_size;

/// The CRC-32 of zlib and Ethernet. It goes bit by bit, since a table would take 1 KB of flash.
class Crc32 {
 public:
  [[gnu::always_inline]] constexpr void add(std::uint8_t byte) {
    state_ ^= byte;
    for (int bit = 0; bit < 8; ++bit) state_ = (state_ >> 1) ^ ((state_ & 1) * 0xedb88320);
  }

  constexpr std::uint32_t value() const { return ~state_; }
  constexpr bool ends_with_own_checksum() const { return value() == 0x2144df1c; }

 private:
  std::uint32_t state_ = UINT32_MAX;
};

template <std::size_t Capacity>
class FrameWriter {
  static_assert(Capacity <= max_content_size, "the identity or a message is too large for a frame");

 public:
  /// Room for `Capacity` bytes.
  std::uint8_t* content() { return &bytes_[2]; }

  /// Encodes the content up to `end`, and returns the size of the frame.
  std::size_t seal(std::uint8_t* end) {
    Crc32 crc;
    for (const std::uint8_t* byte = content(); byte != end; ++byte) crc.add(*byte);
    end = wire::put(end, crc.value());
    *end = 0;
    // Each zero, and the byte before the content, becomes the distance to the next zero.
    std::uint8_t* code = &bytes_[1];
    for (std::uint8_t* byte = content(); byte <= end; ++byte) {
      if (*byte != 0) continue;
      *code = static_cast<std::uint8_t>(byte - code);
      code = byte;
    }
    return static_cast<std::size_t>(end + 1 - bytes_.data());
  }

  Bytes frame(std::size_t size) const { return {bytes_.data(), size}; }

 private:
  std::array<std::uint8_t, Capacity + frame_overhead> bytes_{};
};

enum class Framing : std::uint8_t { incomplete, intact, damaged };

/// Checks frames of any legal size, but keeps only the first `Capacity` bytes: enough to tell the
/// version of a neighbour whose frames are larger.
template <std::size_t Capacity>
class FrameReader {
 public:
  Framing take(std::uint8_t byte) {
    if (byte == 0) return finish();
    if (until_code_ > 0) {
      --until_code_;
      append(byte);
      return Framing::incomplete;
    }
    if (begun_) {
      append(0);
    } else {
      begun_ = true;
      size_ = 0;
      crc_ = {};
    }
    until_code_ = static_cast<std::uint8_t>(byte - 1);
    return Framing::incomplete;
  }

  /// These two describe an intact frame, until the next `take`.
  std::size_t content_size() const { return size_ - checksum_size; }
  Bytes content() const { return {bytes_.data(), std::min(content_size(), Capacity)}; }

 private:
  static constexpr std::size_t too_long = max_content_size + checksum_size + 1;

  void append(std::uint8_t byte) {
    if (size_ < Capacity) bytes_[size_] = byte;
    if (size_ < too_long) ++size_;
    crc_.add(byte);
  }

  Framing finish() {
    if (!begun_) return Framing::incomplete;
    const bool whole = until_code_ == 0 && size_ > checksum_size && size_ < too_long;
    begun_ = false;
    until_code_ = 0;
    return whole && crc_.ends_with_own_checksum() ? Framing::intact : Framing::damaged;
  }

  Crc32 crc_;
  std::uint8_t size_ = 0;
  std::uint8_t until_code_ = 0;
  bool begun_ = false;
  std::array<std::uint8_t, Capacity> bytes_{};
};

}  // namespace elect::link
