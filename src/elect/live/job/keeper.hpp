#pragma once

#include <cstdint>

#include "elect/live/options.hpp"
#include "elect/os/process.hpp"

namespace elect::live {

/// What the daemon sends over the lifeline. Its end stands for an instant stop.
struct KeeperOrder {
  bool stop = false;  ///< Gently.
  Duration deadline{};
};

/// What the keeper sends back, once no descendant is left and the loss hook has run.
struct KeeperReport {
  enum class Ending : std::uint8_t { as_told, gain_failed, program_ended, lease_ended };

  Ending ending = Ending::as_told;
  int status = 0, loss_status = 0;  ///< From wait.
};

/// Null programs are left out.
struct Charge {
  const CStrings *on_gain, *program, *on_loss;
  const CStrings& environment;
  Duration stop_timeout;

  /// The reading of `since_boot` at which all is killed; `Duration::max()` without a lease. The kernel wakes
  /// a keeper that is frozen then.
  Duration deadline;

  int lifeline;  ///< A socket to the daemon.

  /// If the daemon has died, the keeper ends by becoming this program, with `will` as its input.
  const CStrings* executor;
  int will;
};

/// The life of the process between the daemon and its programs. A daemon that gets SIGKILL cannot clean up,
/// one that is frozen cannot stop anything, and the kernel's parent-death signal would miss a program's
/// children.
///
/// Call it through `start_copy`.
void keep(const Charge& charge);

}  // namespace elect::live
