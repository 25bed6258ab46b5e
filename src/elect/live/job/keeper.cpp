#include "elect/live/job/keeper.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "elect/live/clock.hpp"
#include "elect/os/descriptor.hpp"

namespace elect::live {
namespace {

constexpr int lifeline = 3, will = 4;

/// Leaves the program no socket and no key, and keeps its output out of the events.
void arrange_descriptors(const Charge& charge) {
  const int socket = fcntl(charge.lifeline, F_DUPFD, will + 1), file = fcntl(charge.will, F_DUPFD, will + 1);
  dup3(socket, lifeline, O_CLOEXEC);
  dup3(file, will, O_CLOEXEC);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (syscall(SYS_close_range, will + 1, ~0U, 0) == 0) return;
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

itimerspec moment(Duration time) {
  const auto seconds = duration_cast<std::chrono::seconds>(time);
  return {.it_value = {seconds.count(), std::chrono::nanoseconds(time - seconds).count()}};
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

/// One program and all its descendants.
class Family {
 public:
  Family(const CStrings& command, const Charge& charge) : stop_timeout_(charge.stop_timeout) {
    std::array<int, 2> ends{};
    or_throw(pipe2(ends.data(), O_CLOEXEC), "cannot start the program");
    tripwire_ = {Descriptor(ends[0]), Descriptor(ends[1])};
    program_ = start_program(
        {.command = command, .environment = &charge.environment, .dependent = true, .prepare = [&] {
           return arm(ends);
         }});
  }

  // Once the group is empty, its number may go to a stranger.
  ~Family() {
    for (const Descriptor& end : tripwire_) fcntl(end.get(), F_SETFL, 0);
  }

  /// Returns whether any is left.
  bool tend() {
    if (!reap()) return false;
    if (status_) ask_to_stop();
    if (kill_at_ && since_boot() >= *kill_at_) {
      signal_group(SIGKILL);
      kill_children();
    }
    return true;
  }

  void ask_to_stop() {
    if (kill_at_) return;
    kill_at_ = since_boot() + stop_timeout_;
    signal_group(SIGTERM);
    signal_group(SIGCONT);
  }

  void kill_now() { kill_at_ = Duration(0); }
  bool is_stopping() const { return kill_at_.has_value(); }
  int status() const { return status_.value_or(0); }

 private:
  bool reap() {
    while (true) {
      int status = 0;
      const pid_t ended = waitpid(-1, &status, WNOHANG);
      if (ended <= 0) return ended == 0;
      if (ended == program_) status_ = status;
    }
  }

  void signal_group(int signal) { group_lives_ = group_lives_ && kill(-program_, signal) == 0; }

  Duration stop_timeout_;
  std::array<Descriptor, 2> tripwire_;
  pid_t program_ = 0;
  bool group_lives_ = true;
  std::optional<int> status_;
  std::optional<Duration> kill_at_;
};

class Keeper {
  using Ending = KeeperReport::Ending;

 public:
  explicit Keeper(const Charge& charge) : charge_(charge) {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigevent thaw{};
    thaw.sigev_notify = SIGEV_SIGNAL;
    thaw.sigev_signo = SIGCONT;
    constexpr const char* no_start = "cannot keep the program";
    endings_ = or_throw(signalfd(-1, &child_ended, SFD_NONBLOCK | SFD_CLOEXEC), no_start);
    alarm_ = or_throw(timerfd_create(CLOCK_BOOTTIME, TFD_CLOEXEC), no_start);
    or_throw(timer_create(CLOCK_BOOTTIME, &thaw, &thaw_timer_), no_start);
    set_deadline(charge.deadline);
  }

  void keep_term() {
    KeeperReport report;
    wait(0);
    const bool begins = !is_ending();
    if (begins && charge_.on_gain != nullptr) report.status = run(*charge_.on_gain);
    if (!is_ending() && report.status != 0) report.ending = Ending::gain_failed;
    if (!is_ending() && report.status == 0 && charge_.program != nullptr) {
      report.status = run(*charge_.program);
      if (!is_ending()) report.ending = Ending::program_ended;
    }
    while (!is_ending() && report.ending == Ending::as_told) wait(-1);
    if (expired_) report.ending = Ending::lease_ended;

    set_deadline(Duration::max());
    if (begins && charge_.on_loss != nullptr) report.loss_status = run_loss_hook();
    if (send(lifeline, &report, sizeof report, MSG_NOSIGNAL) > 0 || charge_.executor == nullptr) return;
    lseek(will, 0, SEEK_SET);
    dup2(will, STDIN_FILENO);
    execve(charge_.executor->get()[0], charge_.executor->get(), charge_.environment.get());
  }

 private:
  bool is_ending() const { return stop_asked_ || orphaned_ || expired_; }

  int run(const CStrings& command) {
    Family family(command, charge_);
    while (family.tend()) {
      wait(family.is_stopping() ? 10 : -1);
      if (orphaned_ || expired_) family.kill_now();
      if (stop_asked_) family.ask_to_stop();
    }
    return family.status();
  }

  int run_loss_hook() {
    Family family(*charge_.on_loss, charge_);
    for (const Duration limit = since_boot() + charge_.stop_timeout; family.tend(); wait(10)) {
      if (since_boot() >= limit) family.kill_now();
    }
    return family.status();
  }

  void set_deadline(Duration deadline) {
    deadline_ = deadline;
    const itimerspec time = deadline == Duration::max() ? itimerspec{} : moment(deadline);
    timerfd_settime(alarm_, TFD_TIMER_ABSTIME, &time, nullptr);
    timer_settime(thaw_timer_, TIMER_ABSTIME, &time, nullptr);
  }

  /// Until a child ends, an order comes or the deadline passes.
  void wait(int milliseconds) {
    std::array<pollfd, 3> watched{
        {{orphaned_ ? -1 : lifeline, POLLIN}, {endings_, POLLIN}, {expired_ ? -1 : alarm_, POLLIN}}};
    poll(watched.data(), watched.size(), milliseconds);
    signalfd_siginfo ending;
    while (read(endings_, &ending, sizeof ending) > 0) continue;
    KeeperOrder order;
    ssize_t size = 0;
    while ((size = recv(lifeline, &order, sizeof order, MSG_DONTWAIT)) > 0) {
      stop_asked_ = stop_asked_ || order.stop;
      if (order.deadline > deadline_ && !expired_) set_deadline(order.deadline);
    }
    orphaned_ = orphaned_ || size == 0 || errno != EAGAIN;
    expired_ = expired_ || since_boot() >= deadline_;
  }

  const Charge& charge_;
  int endings_ = -1, alarm_ = -1;
  timer_t thaw_timer_{};
  Duration deadline_{};
  bool stop_asked_ = false, orphaned_ = false, expired_ = false;
};

}  // namespace

void keep(const Charge& charge) {
  // Whoever kills the daemon by its group or its process name should miss the keeper.
  setsid();
  prctl(PR_SET_NAME, "job-keeper");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  arrange_descriptors(charge);
  Keeper(charge).keep_term();
}

}  // namespace elect::live
