#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "elect/cli/signals.hpp"

namespace elect::cli {

/// Call it first. Otherwise the next file to be opened takes the place of a closed standard output.
void reserve_standard_descriptors();

/// Ignores failure, which there is nowhere left to report.
void show_on_standard_error(std::string_view text);

/// Writes a result to standard output at once, and throws if it cannot be written.
void emit(std::string_view raw);

/// Writes "kind: message" to standard error.
void tell(std::string_view kind, std::string_view message);

/// Accompanies long work. While it lives, the first Ctrl-C only asks the work to stop, and a
/// terminal shows a status line.
class Progress {
 public:
  Progress();
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Both return whether the work should go on.
  bool show(const std::function<std::string()>& status);
  bool show_bar(std::uint64_t done, std::uint64_t total, std::string_view noun);

  /// Makes room for other output.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  GentleInterruption interruption_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_drawn_ = started_;
  bool on_terminal_;
  bool visible_ = false;
};

}  // namespace elect::cli
