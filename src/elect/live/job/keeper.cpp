#include "elect/live/job/keeper.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "elect/os/descriptor.hpp"

namespace elect::live {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int lifeline = 3;

/// Leaves the program no socket and no key, and keeps its output out of the events.
void arrange_descriptors(int socket) {
  dup2(socket, lifeline);
  fcntl(lifeline, F_SETFD, FD_CLOEXEC);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (syscall(SYS_close_range, lifeline + 1, ~0U, 0) == 0) return;
  std::perror("error: cannot close descriptors for the program, which needs Linux 5.9");
  _exit(126);
}

/// Has the kernel kill this process's group when the pipe closes, as it does however the keeper dies.
/// Both ends are armed, since only the one that closes last gives a signal.
bool arm(const std::array<int, 2>& tripwire) {
  return std::ranges::all_of(tripwire, [](int end) {
    return fcntl(end, F_SETOWN, -getpid()) == 0 && fcntl(end, F_SETSIG, SIGKILL) == 0 &&
           fcntl(end, F_SETFL, O_ASYNC) == 0;
  });
}

pid_t start(const Charge& charge) {
  std::array<int, 2> tripwire{};
  or_throw(pipe2(tripwire.data(), O_CLOEXEC), "cannot start the program");
  return start_program(
      {.command = charge.arguments, .environment = &charge.environment, .dependent = true, .prepare = [&] {
         return arm(tripwire);
       }});
}

pid_t parent_of(pid_t process) {
  std::array<char, 256> text{};
  std::snprintf(text.data(), text.size(), "/proc/%d/stat", process);
  const Descriptor file(open(text.data(), O_RDONLY));
  text = {};
  if (read(file.get(), text.data(), text.size() - 1) <= 0) return 0;
  const char* name_end = std::strrchr(text.data(), ')');  // "pid (name) S parent"
  return name_end != nullptr ? std::atoi(name_end + 4) : 0;
}

/// This finds descendants that have left the process group: as orphans they become our children.
void kill_children() {
  DIR* processes = opendir("/proc");
  if (processes == nullptr) return;
  while (const dirent* entry = readdir(processes)) {
    const pid_t process = std::atoi(entry->d_name);
    if (process > 0 && parent_of(process) == getpid()) kill(process, SIGKILL);
  }
  closedir(processes);
}

class Keeper {
 public:
  explicit Keeper(const Charge& charge) : stop_timeout_(charge.stop_timeout), program_(start(charge)) {}

  void see_to_the_end() {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    const int endings = signalfd(-1, &child_ended, SFD_NONBLOCK);
    std::array<pollfd, 2> watched{{{lifeline, POLLIN}, {endings, POLLIN}}};
    while (reap()) {
      if (status_) ask_to_stop();
      if (kill_at_ && Clock::now() >= *kill_at_) {
        signal_group(SIGKILL);
        kill_children();
      }
      poll(watched.data(), watched.size(), kill_at_ ? 10 : -1);
      signalfd_siginfo ending;
      while (read(endings, &ending, sizeof ending) > 0) continue;
      if (watched[0].revents == 0) continue;
      if (char request = 0; read(lifeline, &request, 1) == 1) {
        ask_to_stop();
      } else {
        kill_at_ = Clock::now();
        watched[0].fd = -1;
      }
    }
    const int status = status_.value_or(0);
    send(lifeline, &status, sizeof status, MSG_NOSIGNAL);
  }

 private:
  /// Returns whether any child is left.
  bool reap() {
    while (true) {
      int status = 0;
      const pid_t ended = waitpid(-1, &status, WNOHANG);
      if (ended <= 0) return ended == 0;
      if (ended == program_) status_ = status;
    }
  }

  void ask_to_stop() {
    if (kill_at_) return;
    kill_at_ = Clock::now() + stop_timeout_;
    signal_group(SIGTERM);
    signal_group(SIGCONT);
  }

  void signal_group(int signal) {
    // Once the group is empty, its number may go to a stranger.
    group_lives_ = group_lives_ && kill(-program_, signal) == 0;
  }

  Duration stop_timeout_;
  pid_t program_;
  bool group_lives_ = true;
  std::optional<int> status_;
  std::optional<Clock::time_point> kill_at_;
};

}  // namespace

void keep(const Charge& charge) {
  // Whoever kills the daemon by its group or its process name should miss the keeper.
  setsid();
  prctl(PR_SET_NAME, "job-keeper");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  arrange_descriptors(charge.lifeline);
  pollfd called_off{lifeline, POLLIN};
  if (poll(&called_off, 1, static_cast<int>(charge.delay.count())) == 0) Keeper(charge).see_to_the_end();
}

}  // namespace elect::live
