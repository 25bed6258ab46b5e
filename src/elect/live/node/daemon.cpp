#include "elect/live/node/daemon.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "elect/live/node/event.hpp"

namespace elect::live {
namespace {

/// Or a program that fails at once would keep the whole network electing.
constexpr Duration first_restart_pause{1000}, longest_restart_pause{30'000};
/// A program that ends sooner than this after a pause doubles the next one.
constexpr Duration steady_run{10'000};

}  // namespace

void fill_standard_descriptors() {
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(standard, F_GETFD) < 0) or_throw(open("/dev/null", O_RDWR), "cannot open /dev/null");
  }
}

Daemon::Daemon(const DaemonOptions& options, std::string (*printable)(std::string_view))
    : name_(options.node.name),
      program_(options.program.empty() ? "" : locate_program(options.program)),
      stop_timeout_(options.stop_timeout),
      printable_(printable),
      node_(options.node,
            {.gained = [this](const Status& status) { start_job(status); },
             .lost = [this] { job_.reset(); },
             .log = [this](const std::string& line) { log(line); },
             .noticed = [this](const Status& status) { events_.write(event_line(name_, status)); }}),
      events_(STDOUT_FILENO,
              [this](int error) {
                output_error_ = error;
                node_.stop();
              }),
      log_(STDERR_FILENO) {}

void Daemon::run() {
  node_.run();
  if (output_error_ != 0)
    throw std::system_error(output_error_, std::generic_category(), "cannot write an event");
}

void Daemon::start_job(const Status& status) {
  if (program_.empty()) return;
  const JobOptions options{
      .path = program_,
      .variables = {"ELECT_NODE=" + name_, "ELECT_LEADER=" + status.leader,
                    fmt::format("ELECT_EPOCH={}", status.epoch),
                    fmt::format("ELECT_MEMBERS={}", status.members)},
      .delay = std::max(Duration(0), std::chrono::ceil<Duration>(next_start_ - Clock::now())),
      .stop_timeout = stop_timeout_};
  job_.emplace(options, [this](const std::string& how) {
    const bool again = restart_pause_ != Duration(0) && Clock::now() < next_start_ + steady_run;
    restart_pause_ = again ? std::min(2 * restart_pause_, longest_restart_pause) : first_restart_pause;
    next_start_ = Clock::now() + restart_pause_;
    log(fmt::format("{} {}, so this node resigns, and will not start it for {}s", program_, how,
                    restart_pause_.count() / 1000));
    node_.resign();
  });
}

void Daemon::log(const std::string& line) {
  log_.write(printable_(fmt::format("{}: {}", name_, line)) + '\n');
}

}  // namespace elect::live
