#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>

namespace elect {

inline std::uint64_t physical_memory_bytes() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
         static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

/// How many threads leave half of any `ulimit -v` free. Each reserves a stack, and an arena for malloc.
inline std::uint64_t threads_in_address_space() {
  constexpr std::uint64_t bytes_per_thread = std::uint64_t{72} << 20;
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur / 2 / bytes_per_thread;
}

}  // namespace elect
