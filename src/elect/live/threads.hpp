#pragma once

#include <functional>
#include <thread>
#include <utility>

#include "elect/os/process.hpp"

namespace elect::live {

/// A thread that leaves signals to the program's own threads.
inline std::thread background_thread(std::function<void()> work) {
  const SignalsBlocked inherited;
  return std::thread(std::move(work));
}

}  // namespace elect::live
