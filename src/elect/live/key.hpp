#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace elect::live {

/// The secret that all nodes of a network share.
struct Key {
  std::array<std::uint8_t, 32> bytes{};

  static Key fresh();

  /// Throws an InputError if the file holds no key, if everyone can read it, or if its group can write it.
  static Key read(const std::string& path);

  /// Makes a file for its owner alone. It never replaces one.
  void write(const std::string& path) const;

  /// What such a file holds.
  std::string text() const;
};

void fill_from_system_randomness(std::span<std::byte> bytes);

}  // namespace elect::live
