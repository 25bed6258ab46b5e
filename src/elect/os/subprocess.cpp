#include "elect/os/subprocess.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <system_error>

#include "elect/support/text.hpp"

namespace elect {
namespace {

[[noreturn]] void fail(int error, const std::string& what) {
  throw std::system_error(error, std::generic_category(), what);
}

/// Stands in for a pipe, which could fill up and block both processes.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::string_view text = "") {
    if (!file_ || std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0) {
      fail(errno, "cannot write a temporary file");
    }
  }

  int descriptor() const { return fileno(file_.get()); }

  std::string text() const {
    std::string text;
    std::array<char, 1 << 16> buffer;
    while (true) {
      const ssize_t size = pread(descriptor(), buffer.data(), buffer.size(), static_cast<off_t>(text.size()));
      if (size < 0) fail(errno, "cannot read a temporary file");
      if (size == 0) return text;
      text.append(buffer.data(), size);
    }
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
};

}  // namespace

std::optional<std::string> find_program(std::string_view name) {
  const char* folders = std::getenv("PATH");
  for (const auto folder : split(folders != nullptr ? folders : "/usr/bin:/bin", ':')) {
    const auto path = std::filesystem::path(folder) / name;
    if (access(path.c_str(), X_OK) == 0 && is_regular_file(path)) return path.string();
  }
  return std::nullopt;
}

Finished run_subprocess(std::vector<std::string> command, std::string_view input) {
  const TemporaryFile in(input), out, errors;
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail(error, "cannot start " + command[0]);

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail(errno, "cannot wait for " + command[0]);
  }
  return {WIFEXITED(status) && WEXITSTATUS(status) == 0, out.text(), errors.text()};
}

}  // namespace elect
