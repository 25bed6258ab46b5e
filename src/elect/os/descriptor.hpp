#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

namespace elect {

/// The result of a system call, unless it is negative.
template <class Result>
Result or_throw(Result result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

/// Owns an open file, pipe or socket.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }

  /// Returns false, with errno set, if not all of it could be written.
  bool write_all(std::string_view text) const { return write_all(number_, text); }

  static bool write_all(int number, std::string_view text) {
    while (!text.empty()) {
      const ssize_t written = write(number, text.data(), text.size());
      if (written < 0 && errno != EINTR) return false;
      if (written > 0) text.remove_prefix(written);
    }
    return true;
  }

 private:
  int number_ = -1;
};

}  // namespace elect
