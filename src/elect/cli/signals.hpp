#pragma once

#include <functional>

namespace elect::cli {

/// From now on, a signal that ends the program removes its unfinished files first, and Ctrl-C exits with 3.
void handle_signals();

/// While one of these lives, the first Ctrl-C only asks the work to stop.
class GentleInterruption {
 public:
  GentleInterruption();
  ~GentleInterruption();
  GentleInterruption(const GentleInterruption&) = delete;
  GentleInterruption& operator=(const GentleInterruption&) = delete;
};

/// While it lives, SIGINT, SIGTERM and SIGHUP only call `stop`, in their handler. One at a time.
class StopOnSignal {
 public:
  explicit StopOnSignal(std::function<void()> stop);
  ~StopOnSignal();
  StopOnSignal(const StopOnSignal&) = delete;
  StopOnSignal& operator=(const StopOnSignal&) = delete;

 private:
  std::function<void()> stop_;
};

/// Whether Ctrl-C has asked some work to stop.
bool interrupted();

}  // namespace elect::cli
