#include "elect/os/process.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "elect/os/descriptor.hpp"

namespace elect {
namespace {

sighandler_t handler_of(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action.sa_handler;
}

void keep_ended_children() {
  if (handler_of(SIGCHLD) == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);
}

/// Returns only if it fails, with errno set.
void become_program(const Launch& launch, pid_t parent) {
  for (int signal = 1; signal < NSIG; ++signal) {
    if (handler_of(signal) != SIG_IGN) std::signal(signal, SIG_DFL);  // Our handlers must not run here.
  }
  if (launch.dependent) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) return;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(signal, SIG_DFL);
  }
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (launch.standard[number] >= 0 && dup2(launch.standard[number], number) < 0) return;
  }
  if (launch.prepare && !launch.prepare()) return;
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  execve(launch.command.get()[0], launch.command.get(),
         launch.environment != nullptr ? launch.environment->get() : environ);
}

/// posix_spawn cannot set a parent-death signal, and fork would copy the page tables of a large simulation
/// and run other libraries' fork handlers. Returns 0 or an error number.
[[gnu::noinline]] int spawn(const Launch& launch, pid_t& child) {
  const pid_t parent = getpid();
  volatile int error = 0;
  // NOLINTBEGIN(bugprone-unsafe-functions,clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  const pid_t started = vfork();
  if (started == 0) {
    become_program(launch, parent);
    error = errno;
    _exit(127);
  }
  // NOLINTEND(bugprone-unsafe-functions,clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  if (started < 0) return errno;
  if (error != 0) wait_for(started);
  child = started;
  return error;
}

}  // namespace

CStrings::CStrings(std::vector<std::string> strings) : strings_(std::move(strings)) {
  for (std::string& string : strings_) pointers_.push_back(string.data());
  pointers_.push_back(nullptr);
}

pid_t start_program(const Launch& launch) {
  keep_ended_children();
  const SignalsBlocked until_reset;
  pid_t child = 0;
  if (const int error = spawn(launch, child); error != 0) {
    throw std::system_error(error, std::generic_category(),
                            fmt::format("cannot start {}", launch.command.get()[0]));
  }
  return child;
}

pid_t start_copy(const std::function<void()>& life) {
  keep_ended_children();
  const SignalsBlocked in_copy;
  const pid_t child = or_throw(fork(), "cannot start a process");
  if (child != 0) return child;
  try {
    life();
  } catch (const std::exception& error) {  // It must not unwind into the original's work.
    Descriptor::write_all(STDERR_FILENO, fmt::format("error: {}\n", error.what()));
    _exit(127);
  }
  _exit(0);
}

std::optional<int> wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return std::nullopt;
  }
  return status;
}

std::string describe_end(int wait_status) {
  return WIFEXITED(wait_status) ? fmt::format("exited with status {}", WEXITSTATUS(wait_status))
                                : fmt::format("was killed by signal {}", WTERMSIG(wait_status));
}

}  // namespace elect
