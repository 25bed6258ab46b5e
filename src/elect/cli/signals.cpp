#include "elect/cli/signals.hpp"

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <new>

#include "elect/cli/command.hpp"
#include "elect/cli/terminal.hpp"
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
  OutputFile::spare_existing_files([](std::string_view message) { tell("note", message); });
  using std::chrono::milliseconds;
  const auto now = duration_cast<milliseconds>(std::chrono::steady_clock::now().time_since_epoch()).count();
  std::int64_t first = 0;
  // Wrappers such as timeout pass one Ctrl-C on twice; only a later one means "stop now".
  if (interrupted_at_ms.compare_exchange_strong(first, now) ? gentle > 0 : now - first < 500) return;
  OutputFile::remove_all_drafts();
  std::_Exit(static_cast<int>(Exit::ended_early));
}

void on_fatal_signal(int signal) {
  if ((signal == SIGTERM || signal == SIGHUP) && ask_to_stop()) return;
  OutputFile::remove_all_drafts();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::terminate_handler usual_end = nullptr;

/// oneTBB's threads start each other, so nothing can catch their failure to do so.
void on_uncaught_exception() {
  try {
    if (const std::exception_ptr uncaught = std::current_exception()) std::rethrow_exception(uncaught);
  } catch (const std::exception& error) {
    if (std::string_view(error.what()).starts_with("pthread_create") ||
        dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
      static std::mutex first_to_fail;
      first_to_fail.lock();
      OutputFile::remove_all_drafts();
      show_on_standard_error("error: out of memory or threads; use fewer --threads\n");
      std::_Exit(static_cast<int>(Exit::ended_early));
    }
  } catch (...) {  // NOLINT(bugprone-empty-catch): the usual end reports it.
  }
  usual_end();
}

}  // namespace

void handle_signals() {
  if (usual_end == nullptr) usual_end = std::set_terminate(on_uncaught_exception);
  std::signal(SIGINT, on_interrupt);
  for (const int signal : {SIGTERM, SIGHUP, SIGPIPE, SIGQUIT, SIGABRT, SIGXCPU, SIGXFSZ}) {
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
