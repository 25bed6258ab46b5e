#pragma once

#include <functional>
#include <utility>

#include "elect/support/error.hpp"

namespace elect {

/// Bounds the time and memory of exact arithmetic, whose fractions can grow exponentially.
///
/// It counts instead of reading a clock, so that a refusal does not depend on the machine's load.
class Budget {
 public:
  static constexpr double max_steps = 4e9;
  static constexpr double max_bytes = 200e6;

  /// `on_progress` is called before each piece of work, and may throw to end it.
  explicit Budget(std::function<void()> on_progress = {}) : on_progress_(std::move(on_progress)) {}

  /// A step is about one product of machine words. Call it before the work.
  void spend(double steps) {
    if (on_progress_) on_progress_();
    steps_ += steps;
    if (steps_ > max_steps) refuse(fmt::format("{:g} billion steps", max_steps / 1e9));
  }

  /// For a passing result.
  void require_room(double bytes) const {
    if (bytes_ + bytes > max_bytes) refuse(fmt::format("{:g} MB", max_bytes / 1e6));
  }

  /// For a result that stays.
  void hold(double bytes) {
    require_room(bytes);
    bytes_ += bytes;
  }

 private:
  [[noreturn]] static void refuse(const std::string& limit) {
    throw InputError(
        "the exact fractions are past the limit of {}; use a smaller tree or smaller weights, or sample "
        "with trials",
        limit);
  }

  std::function<void()> on_progress_;
  double steps_ = 0;
  double bytes_ = 0;
};

}  // namespace elect
