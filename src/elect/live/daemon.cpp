#include "elect/live/daemon.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "elect/live/event.hpp"

namespace elect::live {
namespace {

/// Or a program that fails at once would keep the whole network electing.
constexpr Duration restart_pause{1000};

}  // namespace

Daemon::Daemon(const DaemonOptions& options, std::string (*printable)(std::string_view))
    : name_(options.node.name),
      program_(options.program.empty() ? "" : locate_program(options.program)),
      stop_timeout_(options.stop_timeout),
      printable_(printable),
      node_(options.node,
            {.gained = [this](const Status& status) { start_job(status); },
             .lost = [this] { job_.reset(); },
             .changed = [this](const Status& status) { events_.write(event_line(name_, status)); },
             .log = [this](const std::string& line) { log(line); }}),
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
    log(fmt::format("{} {}, so this node resigns", program_, how));
    next_start_ = Clock::now() + restart_pause;
    node_.resign();
  });
}

void Daemon::log(const std::string& line) {
  log_.write(printable_(fmt::format("{}: {}", name_, line)) + '\n');
}

}  // namespace elect::live
