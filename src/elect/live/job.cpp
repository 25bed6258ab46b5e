#include "elect/live/job.hpp"

#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <filesystem>

#include "elect/live/keeper.hpp"
#include "elect/live/process.hpp"
#include "elect/live/threads.hpp"
#include "elect/support/error.hpp"
#include "elect/support/subprocess.hpp"

namespace elect::live {
namespace {

std::vector<std::string> environment_with(const std::vector<std::string>& variables) {
  std::vector<std::string> all = variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry, name = variable.substr(0, variable.find('=') + 1);
    const bool replaced =
        std::ranges::any_of(variables, [&](const auto& own) { return own.starts_with(name); });
    if (!replaced && name != "CREDENTIALS_DIRECTORY=") all.emplace_back(variable);  // There lies the key.
  }
  return all;
}

/// Waits for the keeper's end, and gives the program's wait status.
int await_keeper(pid_t keeper, int lifeline) {
  pid_t program = 0;
  int status = 0;
  const bool started = recv(lifeline, &program, sizeof program, 0) > 0;
  const bool reported = recv(lifeline, &status, sizeof status, 0) > 0;
  if (started && !reported) kill(-program, SIGKILL);  // Someone has killed the keeper.
  waitpid(keeper, reported ? nullptr : &status, 0);
  return status;
}

}  // namespace

std::string locate_program(const std::string& program) {
  const bool is_path = program.find('/') != program.npos;
  const std::string path = is_path ? program : find_program(program).value_or("");
  if (access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path)) return path;
  throw InputError("'{}' is no executable file{}; for arguments or shell syntax, give a script", program,
                   is_path ? "" : " on the PATH");
}

Job::Job(const JobOptions& options, std::function<void(const std::string&)> on_end) {
  const CStrings arguments({options.path}), environment(environment_with(options.variables));
  int ends[2];
  or_throw(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "cannot start the program");
  lifeline_ = Descriptor(ends[0]);
  const Descriptor keepers_end(ends[1]);
  const SignalsBlocked in_keeper;
  const pid_t keeper = or_throw(fork(), "cannot start the program");
  if (keeper == 0) keep({arguments.get(), environment.get(), options.delay, options.stop_timeout, ends[1]});
  watcher_ = background_thread([this, keeper, on_end = std::move(on_end)] {
    const int status = await_keeper(keeper, lifeline_.get());
    if (!stopping_) on_end(describe_end(status));
  });
}

Job::~Job() {
  stopping_ = true;
  const char stop = 0;
  send(lifeline_.get(), &stop, 1, MSG_NOSIGNAL);
  watcher_.join();
}

}  // namespace elect::live
