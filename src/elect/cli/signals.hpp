#pragma once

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

/// Whether Ctrl-C has asked some work to stop.
bool interrupted();

}  // namespace elect::cli
