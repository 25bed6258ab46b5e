// The one way to start another program.
#pragma once

#include <sys/types.h>

#include <array>
#include <csignal>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace elect {

/// Holds back all signals from this thread while it lives.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;

 private:
  sigset_t before_;
};

/// A list in the form that exec takes.
class CStrings {
 public:
  explicit CStrings(std::vector<std::string> strings);
  CStrings(const CStrings&) = delete;
  CStrings& operator=(const CStrings&) = delete;

  char* const* get() const { return pointers_.data(); }

 private:
  std::vector<std::string> strings_;
  std::vector<char*> pointers_;
};

struct Launch {
  const CStrings& command;                  ///< The program's path, then its arguments.
  const CStrings* environment = nullptr;    ///< If null, this process's.
  std::array<int, 3> standard{-1, -1, -1};  ///< Its input, output and errors; -1 for this process's.
  bool dependent = false;  ///< It leads a process group, and is killed when the starting thread ends.

  /// Runs last before the program, in its process but in our memory, so it may make system calls and nothing
  /// else. Returns false, with errno set, to call the start off.
  std::function<bool()> prepare;
};

// Both of these end any ignoring of SIGCHLD, under which a child would vanish with its status.

/// Starts a program, without a shell and with no signal blocked. Throws a system_error if it cannot run.
pid_t start_program(const Launch& launch);

/// Starts a copy of this process, which calls `life` with all signals blocked, and then exits.
pid_t start_copy(const std::function<void()>& life);

/// Waits for a child's end, and gives its wait status; none, with errno set, if somebody else has taken it.
std::optional<int> wait_for(pid_t child);

/// "exited with status 1".
std::string describe_end(int wait_status);

}  // namespace elect
