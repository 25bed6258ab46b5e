#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "elect/protocol/wire.hpp"

namespace elect::link {

/// Numbers the messages of a session. It wraps.
using Sequence = std::uint16_t;

/// Negative if `later` comes first.
constexpr int distance(Sequence earlier, Sequence later) {
  return static_cast<std::int16_t>(later - earlier);
}

/// The messages that a neighbour has yet to acknowledge, each after a byte that holds its size.
///
/// `Store` is an array of bytes, or a container that can be resized. With `LatestOnly`, each message
/// takes the place of all before it.
template <class Store, bool LatestOnly = false>
class Outbox {
 public:
  static constexpr bool latest_only = LatestOnly;
  /// So that no two messages in it are half of the sequence numbers apart.
  static constexpr std::size_t max_bytes = 65'534;

  void clear() { first_ = next_ = used_ = cursor_ = 0; }

  /// Adds a message of at least one byte, and returns where to write it. Null if there is no room.
  std::uint8_t* add(std::uint8_t size) {
    if constexpr (latest_only) {
      if (used_ != 0) next_ = ++first_;
      used_ = cursor_ = 0;
    }
    const std::size_t end = used_ + std::size_t{1} + size;
    if constexpr (requires { bytes_.resize(end); }) {
      if (end <= max_bytes) bytes_.resize(end);
    }
    if (end > bytes_.size()) return nullptr;
    std::uint8_t* entry = &bytes_[used_];
    *entry = size;
    used_ = static_cast<std::uint16_t>(end);
    return entry + 1;
  }

  /// The message to transmit next, or nothing.
  wire::Bytes next() const {
    return cursor_ == used_ ? wire::Bytes{} : wire::Bytes(&bytes_[cursor_] + 1, bytes_[cursor_]);
  }
  Sequence next_sequence() const { return next_; }

  void advance() {
    cursor_ = after(cursor_);
    ++next_;
  }

  /// Forgets the messages before number `received`.
  void acknowledge(Sequence received) {
    std::uint16_t kept = 0;
    for (; kept != used_ && distance(first_, received) > 0; ++first_) {
      if (cursor_ == kept) advance();
      kept = after(kept);
    }
    if (kept == 0) return;
    std::copy(bytes_.begin() + kept, bytes_.begin() + used_, bytes_.begin());
    used_ = static_cast<std::uint16_t>(used_ - kept);
    cursor_ = static_cast<std::uint16_t>(cursor_ - kept);
  }

  /// All that it holds is to be transmitted again.
  void rewind() {
    cursor_ = 0;
    next_ = first_;
  }

 private:
  std::uint16_t after(std::uint16_t entry) const {
    return static_cast<std::uint16_t>(entry + 1 + bytes_[entry]);
  }

  Sequence first_ = 0, next_ = 0;
  std::uint16_t used_ = 0, cursor_ = 0;
  Store bytes_{};
};

/// For a protocol in which only the latest message on a port matters.
template <class Message>
using LatestOutbox = Outbox<std::array<std::uint8_t, 1 + wire::max_size<Message>>, true>;

}  // namespace elect::link
