#include "elect/live/job/job.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "elect/live/clock.hpp"
#include "elect/live/threads.hpp"
#include "elect/live/transport/node_id.hpp"
#include "elect/os/process.hpp"
#include "elect/os/subprocess.hpp"
#include "elect/support/error.hpp"

namespace elect::live {
namespace {

/// Null for none.
std::unique_ptr<CStrings> for_exec(const CommandLine& command) {
  return command.empty() ? nullptr : std::make_unique<CStrings>(command);
}

/// Waits for the keeper's end. Empty if it was killed.
std::optional<KeeperReport> await_keeper(pid_t keeper, int lifeline) {
  wait_for(keeper);
  KeeperReport report;
  // The first read fails if the keeper left orders unread.
  const auto receive = [&] { return recv(lifeline, &report, sizeof report, MSG_DONTWAIT) > 0; };
  return receive() || receive() ? std::optional(report) : std::nullopt;
}

/// Without their keeper, descendants that have left the process group can be told only by what they
/// inherited. Returns whether it found any.
bool kill_marked(const std::string& variable) {
  bool found = false;
  std::error_code gone;
  for (const auto& process : std::filesystem::directory_iterator("/proc", gone)) {
    const pid_t number = std::atoi(process.path().filename().c_str());
    std::ifstream environment(process.path() / "environ");
    for (std::string entry; number > 0 && std::getline(environment, entry, '\0');)
      found = (entry == variable && kill(number, SIGKILL) == 0) || found;
  }
  return found;
}

bool is_executable_file(const std::string& path) {
  return access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path);
}

/// Throws if this is a script that the kernel, or env, could not start.
void check_interpreter(const std::string& path) {
  std::string head(256, '\0');  // As much as the kernel reads.
  std::ifstream file(path, std::ios::binary);
  if (!file) return;  // A binary need not be readable.
  head.resize(file.read(head.data(), std::ssize(head)).gcount());
  if (!head.starts_with("#!")) {
    if (head.find('\0') != head.npos) return;
    throw InputError("{} does not begin with #!; make its first line #!/bin/sh or the like", path);
  }
  const std::string line = head.substr(2, head.find('\n') - 2);
  if (line.ends_with('\r'))
    throw InputError("{} has Windows line ends (CRLF); convert it with dos2unix", path);
  std::string interpreter, argument;
  std::istringstream(line) >> interpreter >> argument;
  if (!is_executable_file(interpreter))
    throw InputError("the interpreter of {}, '{}', is no executable file", path, interpreter);
  const bool env_searches = interpreter.ends_with("/env") && !argument.empty() &&
                            !argument.starts_with('-') && argument.find_first_of("=/") == argument.npos;
  if (env_searches && !find_program(argument))
    throw InputError("the interpreter of {}, '{}', is not on the PATH", path, argument);
}

}  // namespace

std::string locate_program(const std::string& program) {
  const bool is_path = program.find('/') != program.npos;
  const std::string path = is_path ? program : find_program(program).value_or("");
  if (!is_executable_file(path)) {
    throw InputError(
        "'{}' is no executable file{}; a job's arguments follow --, and shell syntax needs a script", program,
        is_path ? "" : " on the PATH");
  }
  check_interpreter(path);
  return path;
}

std::vector<std::string> environment_with(const std::vector<std::string>& variables) {
  std::vector<std::string> all = variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry, name = variable.substr(0, variable.find('=') + 1);
    const bool replaced =
        std::ranges::any_of(variables, [&](const auto& own) { return own.starts_with(name); });
    // The key lies in the first.
    if (!replaced && name != "CREDENTIALS_DIRECTORY=" && name != "NOTIFY_SOCKET=") all.emplace_back(variable);
  }
  return all;
}

Job::Job(JobOptions options, Observer observer)
    : options_(std::move(options)),
      observer_(std::move(observer)),
      mark_(fmt::format("ELECT_TERM={:016x}", system_random<std::uint64_t>())),
      will_(or_throw(memfd_create("will", MFD_CLOEXEC), "cannot start the program")) {
  options_.variables.push_back(mark_);
  replace_will(options_.will);
  keeper_ = start_keeper(options_);
  watcher_ = background_thread([this] { watch(); });
}

Job::~Job() { stop(); }

Job::Keeper Job::start_keeper(const JobOptions& options) const {
  const auto on_gain = for_exec(options.on_gain), program = for_exec(options.program),
             on_loss = for_exec(options.on_loss), executor = for_exec(options.executor);
  const CStrings environment(environment_with(options.variables));
  int ends[2];
  or_throw(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "cannot start the program");
  Descriptor lifeline(ends[0]);
  const Descriptor keepers_end(ends[1]);
  const pid_t process = start_copy([&] {
    keep({on_gain.get(), program.get(), on_loss.get(), environment, options.stop_timeout, options.deadline,
          ends[1], executor.get(), will_.get()});
  });
  return {process, std::move(lifeline)};
}

void Job::watch() {
  using Ending = KeeperReport::Ending;
  const auto report = await_keeper(keeper_.process, keeper_.lifeline.get());
  while (!report && kill_marked(mark_)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  if (!report && !options_.on_loss.empty()) {
    // As the program of a keeper of its own, which ends with it or with the time that it may take.
    const Keeper second = start_keeper({.program = options_.on_loss,
                                        .variables = options_.variables,
                                        .deadline = since_boot() + options_.stop_timeout});
    await_keeper(second.process, second.lifeline.get());
  }
  if (report && report->loss_status != 0)
    observer_.log(fmt::format("{} {}", options_.on_loss[0], describe_end(report->loss_status)));
  if (report && report->ending == Ending::lease_ended)
    return observer_.ended("its lease ran out, which ends the term", false);
  if (stopping_) return;
  if (!report) return observer_.ended("the job's keeper was killed, or could not start it", true);
  const CommandLine& culprit = report->ending == Ending::gain_failed ? options_.on_gain : options_.program;
  observer_.ended(fmt::format("{} {}", culprit[0], describe_end(report->status)), true);
}

void Job::extend(Duration deadline) const {
  const KeeperOrder order{.deadline = deadline};
  send(keeper_.lifeline.get(), &order, sizeof order, MSG_NOSIGNAL | MSG_DONTWAIT);
}

void Job::replace_will(const std::string& will) const {
  // Without it, the successor only waits for the lease to end.
  if (pwrite(will_.get(), will.data(), will.size(), 0) >= 0)
    std::ignore = ftruncate(will_.get(), std::ssize(will));
}

void Job::stop() {
  if (stopping_.exchange(true)) return;
  const KeeperOrder order{.stop = true};
  send(keeper_.lifeline.get(), &order, sizeof order, MSG_NOSIGNAL);
  watcher_.join();
}

}  // namespace elect::live
