#include "elect/os/subprocess.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <system_error>

#include "elect/os/process.hpp"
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

/// A program that uses this library may rely on ignoring SIGCHLD, so that is put back.
class ChildSignalKept {
 public:
  ChildSignalKept() { sigaction(SIGCHLD, nullptr, &before_); }
  ~ChildSignalKept() {
    if (before_.sa_handler == SIG_IGN) sigaction(SIGCHLD, &before_, nullptr);
  }
  ChildSignalKept(const ChildSignalKept&) = delete;
  ChildSignalKept& operator=(const ChildSignalKept&) = delete;

 private:
  struct sigaction before_{};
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
  const CStrings arguments(std::move(command));
  const ChildSignalKept kept;
  const auto status = wait_for(start_program(
      {.command = arguments, .standard = {in.descriptor(), out.descriptor(), errors.descriptor()}}));
  if (!status) fail(errno, std::string("cannot wait for ") + arguments.get()[0]);
  return {*status == 0, out.text(), errors.text()};
}

}  // namespace elect
