#include "elect/live/daemon/fitness.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>

#include <algorithm>

#include "elect/live/threads.hpp"

namespace elect::live {
namespace {

/// Or a program that fails at once would keep the whole network electing.
constexpr Duration first_pause{1000}, longest_pause{30'000};
/// A program that ends sooner than this after a pause doubles the next one.
constexpr Duration steady_run{10'000};

}  // namespace

Fitness::Fitness(CommandLine check, Duration interval, std::string name, Observer observer)
    : check_(std::move(check)),
      interval_(interval),
      name_(std::move(name)),
      observer_(std::move(observer)),
      closing_bell_(or_throw(eventfd(0, EFD_CLOEXEC), "cannot start a node")),
      illness_(check_.empty() ? "" : "its health check has yet to pass"),
      thread_(background_thread([this] { serve(); })) {}

Fitness::~Fitness() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  eventfd_write(closing_bell_.get(), 1);
  thread_.join();
}

void Fitness::set_drained(bool drained) {
  const std::lock_guard lock(mutex_);
  drained_ = drained;
  tell();
}

Duration Fitness::pause_after_failure() {
  const std::lock_guard lock(mutex_);
  const bool again = pause_ != Duration(0) && Clock::now() < pause_ends_ + steady_run;
  pause_ = again ? std::min(2 * pause_, longest_pause) : first_pause;
  pause_ends_ = Clock::now() + pause_;
  tell();
  changed_.notify_all();
  return pause_;
}

bool Fitness::is_drained() const {
  const std::lock_guard lock(mutex_);
  return drained_;
}

bool Fitness::is_healthy() const {
  const std::lock_guard lock(mutex_);
  return illness_.empty();
}

std::string Fitness::objection() const {
  const std::lock_guard lock(mutex_);
  return find_objection();
}

std::string Fitness::find_objection() const {
  if (drained_) return "it is drained";
  return illness_.empty() && Clock::now() < pause_ends_ ? "its job has just failed" : illness_;
}

void Fitness::tell() { observer_.changed(find_objection().empty()); }

void Fitness::serve() {
  std::unique_lock lock(mutex_);
  for (auto next_check = check_.empty() ? Clock::time_point::max() : Clock::now(); !closing_;) {
    if (Clock::now() >= next_check) {
      next_check = Clock::now() + interval_;
      lock.unlock();
      const std::string illness = run_check();
      lock.lock();
      if (closing_) return;
      if (std::exchange(illness_, illness) != illness)
        observer_.log(illness.empty() ? "its health check passes"
                                      : illness + ", so this node does not stand");
    }
    const auto now = Clock::now();
    tell();
    changed_.wait_until(lock, std::min({next_check, now < pause_ends_ ? pause_ends_ : next_check,
                                        now + std::chrono::hours(1)}));
  }
}

std::string Fitness::run_check() const try {
  const CStrings command(check_), environment(environment_with({"ELECT_NODE=" + name_}));
  const Descriptor nothing(or_throw(open("/dev/null", O_RDWR | O_CLOEXEC), "cannot open /dev/null"));
  const pid_t check = start_program({.command = command,
                                     .environment = &environment,
                                     .standard = {nothing.get(), nothing.get(), -1},
                                     .dependent = true,
                                     .prepare = [] { return syscall(SYS_close_range, 3, ~0U, 0) == 0; }});
  const Descriptor ending(static_cast<int>(syscall(SYS_pidfd_open, check, 0)));
  std::array<pollfd, 2> watched{{{ending.get(), POLLIN}, {closing_bell_.get(), POLLIN}}};
  poll(watched.data(), watched.size(), static_cast<int>(interval_.count()));
  kill(-check, SIGKILL);
  const int status = wait_for(check).value_or(0);
  if (watched[0].revents == 0) return "its health check took longer than --check-interval";
  return status == 0 ? "" : "its health check " + describe_end(status);
} catch (const std::system_error& error) {
  return fmt::format("its health check failed: {}", error.what());
}

}  // namespace elect::live
