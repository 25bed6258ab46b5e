#include "elect/live/job/job.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "elect/live/job/keeper.hpp"
#include "elect/live/threads.hpp"
#include "elect/os/process.hpp"
#include "elect/os/subprocess.hpp"
#include "elect/support/error.hpp"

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
  int status = 0;
  const bool reported = recv(lifeline, &status, sizeof status, 0) > 0;
  const int keepers_own = wait_for(keeper).value_or(0);
  return reported ? status : keepers_own;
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
    throw InputError("'{}' is no executable file{}; for arguments or shell syntax, give a script", program,
                     is_path ? "" : " on the PATH");
  }
  check_interpreter(path);
  return path;
}

Job::Job(const JobOptions& options, std::function<void(const std::string&)> on_end) {
  const CStrings arguments({options.path}), environment(environment_with(options.variables));
  int ends[2];
  or_throw(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "cannot start the program");
  lifeline_ = Descriptor(ends[0]);
  const Descriptor keepers_end(ends[1]);
  const pid_t keeper =
      start_copy([&] { keep({arguments, environment, options.delay, options.stop_timeout, ends[1]}); });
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
