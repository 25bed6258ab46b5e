#include "elect/live/daemon/daemon.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cstddef>
#include <cstdlib>
#include <cstring>

#include "elect/live/daemon/event.hpp"
#include "elect/support/error.hpp"
#include "elect/support/printable.hpp"

namespace elect::live {
namespace {

/// As sd_notify(3) describes it. A name that begins with @ is in the abstract namespace.
void tell_service_manager(std::string_view state) {
  const char* name = std::getenv("NOTIFY_SOCKET");
  sockaddr_un address{.sun_family = AF_UNIX};
  const std::size_t size = name != nullptr ? std::strlen(name) : 0;
  if (size == 0 || size > sizeof address.sun_path) return;
  std::memcpy(address.sun_path, name, size);
  if (*name == '@') address.sun_path[0] = 0;
  const Descriptor sender(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  sendto(sender.get(), state.data(), state.size(), MSG_DONTWAIT, reinterpret_cast<sockaddr*>(&address),
         offsetof(sockaddr_un, sun_path) + size);
}

DaemonOptions ready_to_run(DaemonOptions options) {
  options.locate_programs();
  options.node.drained = !options.check.empty();
  return options;
}

}  // namespace

void DaemonOptions::locate_programs() {
  for (CommandLine* command : {&program, &on_gain, &on_loss, &check}) {
    if (!command->empty()) command->front() = locate_program(command->front());
  }
}

Daemon::Daemon(DaemonOptions options)
    : options_(ready_to_run(std::move(options))),
      log_(STDERR_FILENO),
      events_(STDOUT_FILENO,
              [this](int error) {
                log(fmt::format("cannot write an event, and goes on without: {}", std::strerror(error)));
              }),
      node_(
          options_.node,
          {.gained = [this](const Status& status) { start_job(status); },
           .lost = [this] { stop_job(); },
           .log = [this](const std::string& line) { log(line); },
           .noticed = [this](const Status& status) { events_.write(event_line(options_.node.name, status)); },
           .renewed = [this](Duration deadline) { extend_job(deadline); }}),
      fitness_(options_.check, options_.check_interval, options_.node.name,
               {[this](bool fit) { fit ? node_.resume() : node_.drain(); },
                [this](const std::string& line) { log(line); }}) {
  if (options_.socket.empty() && !options_.http && !options_.read_again) return;
  server_.emplace(options_.socket, options_.http,
                  [this](const HttpRequest& request) { return answer_operator(*this, request); });
}

void Daemon::run() {
  if (options_.read_again) server_->on_hang_up([this] { answer_operator(*this, {true, "/reload", true}); });
  tell_service_manager("READY=1");
  node_.run();
}

DaemonState Daemon::state() {
  DaemonState state{
      options_.node.name,    node_.overview(), node_.is_leader(), working_, fitness_.is_drained(),
      fitness_.is_healthy(), terms_,           job_failures_};
  if (std::string objection = fitness_.objection(); !objection.empty())
    state.overview.objection = std::move(objection);
  return state;
}

void Daemon::set_drained(bool drained) {
  log(drained ? "drained, so it does not stand" : "resumed");
  fitness_.set_drained(drained);
}

void Daemon::rotate() {
  if (node_.is_leader()) return node_.rotate();
  const std::string leader = node_.overview().status.leader;
  throw InputError("{} does not lead{}", options_.node.name, leader.empty() ? "" : "; ask " + leader);
}

void Daemon::reload() try {
  if (!options_.read_again) throw InputError("this node was started without --config");
  node_.reconfigure(options_.read_again());
  log("has read its configuration again");
  const std::lock_guard lock(mutex_);
  if (job_) job_->replace_will(node_.will());
} catch (const InputError& error) {
  log(fmt::format("keeps its configuration: {}", error.what()));
  throw;
}

void Daemon::start_job(const Status& status) {
  ++terms_;
  const NodeOptions& node = options_.node;
  if (!options_.acts_on_leading() && !node.is_exclusive()) return;
  working_ = true;
  JobOptions job{.on_gain = options_.on_gain,
                 .program = options_.program,
                 .on_loss = options_.on_loss,
                 .variables = {"ELECT_NODE=" + node.name, "ELECT_LEADER=" + status.leader,
                               fmt::format("ELECT_EPOCH={}", status.epoch),
                               fmt::format("ELECT_MEMBERS={}", status.members)},
                 .stop_timeout = options_.stop_timeout};
  if (node.is_exclusive()) {
    job.variables.push_back(fmt::format("ELECT_TOKEN={}", status.token));
    job.executor = options_.executor;
    job.will = node_.will();
  }
  const std::lock_guard lock(mutex_);
  job.deadline = deadline_;
  job_ = std::make_unique<Job>(std::move(job), Job::Observer{[this](const std::string& cause, bool at_fault) {
                                                               on_job_end(cause, at_fault);
                                                             },
                                                             [this](const std::string& line) { log(line); }});
}

void Daemon::stop_job() {
  if (job_) job_->stop();
  const std::lock_guard lock(mutex_);
  job_.reset();
  working_ = false;
}

void Daemon::extend_job(Duration deadline) {
  const std::lock_guard lock(mutex_);
  deadline_ = deadline;
  if (job_) job_->extend(deadline);
}

void Daemon::on_job_end(const std::string& cause, bool at_fault) {
  job_failures_ += at_fault ? 1 : 0;
  log(at_fault ? fmt::format("{}, so this node resigns, and will not stand for {}s", cause,
                             fitness_.pause_after_failure().count() / 1000)
               : cause);
  node_.resign();
}

void Daemon::log(const std::string& line) {
  log_.write(printable(fmt::format("{}: {}", options_.node.name, line)) + '\n');
}

}  // namespace elect::live
