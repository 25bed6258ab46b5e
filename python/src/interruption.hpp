// Long work lets other Python threads run, and ends with KeyboardInterrupt on Ctrl-C.
#pragma once

#include <nanobind/nanobind.h>

#include <atomic>
#include <chrono>
#include <future>
#include <optional>

namespace elect::python {

namespace nb = nanobind;

/// Taking the GIL may mean waiting for another thread, so it is not done more often.
inline constexpr std::chrono::milliseconds signal_interval{50};

/// Runs Python's signal handlers now and then, and throws what they raise. Only the main thread has any;
/// the others stop when the interpreter exits.
inline void poll_signals() {
  using Clock = std::chrono::steady_clock;
  thread_local Clock::time_point next;
  if (Clock::now() < next) return;
  const nb::gil_scoped_acquire held;
  next = Clock::now() + signal_interval;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  nb::module_::import_("elect._exit").attr("stop_if_exiting")();
}

/// For work on this thread, which calls `poll_signals` itself.
auto work_here(bool keep_gil, auto work) {
  std::optional<nb::gil_scoped_release> released;
  if (!keep_gil) released.emplace();
  return work();
}

/// For work on many threads, among which this one could be idle and so miss a signal. `work` gets a
/// function to call now and then, which throws once it should stop.
auto work_in_parallel(bool keep_gil, auto work) {
  if (keep_gil) return work(std::function<void()>(poll_signals));
  struct Stopped {};
  const nb::gil_scoped_release released;
  std::atomic<bool> stopped = false;
  auto result = std::async(std::launch::async, work, std::function<void()>([&] {
                             if (stopped) throw Stopped{};
                           }));
  try {
    while (result.wait_for(signal_interval) != std::future_status::ready) poll_signals();
  } catch (const nb::python_error&) {
    stopped = true;
    throw;
  }
  return result.get();
}

}  // namespace elect::python
