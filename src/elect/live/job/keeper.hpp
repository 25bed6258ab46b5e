#pragma once

#include "elect/live/options.hpp"
#include "elect/os/process.hpp"

namespace elect::live {

struct Charge {
  const CStrings& arguments;
  const CStrings& environment;
  Duration delay, stop_timeout;
  /// A socket to the daemon. A byte from it asks for a gentle stop, and its end for an instant one. The
  /// keeper sends the program's wait status once no descendant is left.
  int lifeline;
};

/// The life of the process between the daemon and its program. A daemon that gets SIGKILL cannot clean up,
/// and the kernel's parent-death signal would miss the program's children.
///
/// Call it through `start_copy`.
void keep(const Charge& charge);

}  // namespace elect::live
