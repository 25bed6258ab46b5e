#pragma once

#include <map>
#include <string>

#include "elect/live/options.hpp"

namespace elect::live {

/// Admits so many different lines a minute, each so many times.
class LogLimit {
 public:
  LogLimit(std::size_t lines, unsigned times) : lines_(lines), times_(times) {}

  bool admits(const std::string& line, Duration now) {
    if (now - since_ >= std::chrono::minutes(1)) {
      since_ = now;
      seen_.clear();
    }
    return (seen_.size() < lines_ || seen_.contains(line)) && ++seen_[line] <= times_;
  }

 private:
  std::size_t lines_;
  unsigned times_;
  Duration since_{};
  std::map<std::string, std::uint64_t> seen_;
};

}  // namespace elect::live
