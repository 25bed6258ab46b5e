#pragma once

#include <chrono>
#include <ctime>

#include "elect/live/options.hpp"

namespace elect::live {

/// Unlike the steady clock, it runs on while the machine sleeps. A lease's deadlines are readings of it.
inline Duration since_boot() {
  timespec time{};
  clock_gettime(CLOCK_BOOTTIME, &time);
  return duration_cast<Duration>(std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec));
}

}  // namespace elect::live
