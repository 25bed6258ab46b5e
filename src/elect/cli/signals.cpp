#include "elect/cli/signals.hpp"

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>

#include "elect/cli/command.hpp"
#include "elect/os/output_file.hpp"

namespace elect::cli {
namespace {

std::atomic<int> gentle = 0;
std::atomic<std::int64_t> interrupted_at_ms = 0;
std::atomic<const std::function<void()>*> stopper = nullptr;

bool ask_to_stop() {
  const int error = errno;
  const auto* stop = stopper.load();
  if (stop != nullptr) (*stop)();
  errno = error;
  return stop != nullptr;
}

void on_interrupt(int /*signal*/) {
  if (ask_to_stop()) return;
  using std::chrono::milliseconds;
  const auto now = duration_cast<milliseconds>(std::chrono::steady_clock::now().time_since_epoch()).count();
  std::int64_t first = 0;
  // Wrappers such as timeout pass one Ctrl-C on twice; only a later one means "stop now".
  if (interrupted_at_ms.compare_exchange_strong(first, now) ? gentle > 0 : now - first < 500) return;
  OutputFile::remove_all_drafts();
  std::_Exit(static_cast<int>(Exit::ended_early));
}

void on_fatal_signal(int signal) {
  if (signal != SIGPIPE && ask_to_stop()) return;
  OutputFile::remove_all_drafts();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void handle_signals() {
  std::signal(SIGINT, on_interrupt);
  for (const int signal : {SIGTERM, SIGHUP, SIGPIPE}) {
    // What nohup ignores stays ignored.
    if (std::signal(signal, on_fatal_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

GentleInterruption::GentleInterruption() { ++gentle; }
GentleInterruption::~GentleInterruption() { --gentle; }

StopOnSignal::StopOnSignal(std::function<void()> stop) : stop_(std::move(stop)) { stopper = &stop_; }
StopOnSignal::~StopOnSignal() { stopper = nullptr; }

bool interrupted() { return interrupted_at_ms != 0; }

}  // namespace elect::cli
