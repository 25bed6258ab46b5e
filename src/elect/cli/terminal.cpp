#include "elect/cli/terminal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "elect/cli/mpi.hpp"
#include "elect/os/descriptor.hpp"
#include "elect/support/printable.hpp"
#include "elect/support/text.hpp"

namespace elect::cli {

void reserve_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // This takes the lowest free number, and can be neither read nor written.
    if (fcntl(descriptor, F_GETFD) < 0) open("/", O_PATH);
  }
}

void show_on_standard_error(std::string_view text) { Descriptor::write_all(STDERR_FILENO, text); }

void emit(std::string_view raw) {
  if (!speaks_for_all()) return;
  const std::string text = printable(raw, "\t\n");
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write the result");
}

void tell(std::string_view kind, std::string_view message) {
  // An error may strike one rank alone, as when its machine lacks the file.
  if (speaks_for_all() || kind == "error")
    show_on_standard_error(fmt::format("{}: {}\n", kind, printable(message)));
}

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() { clear(); }

bool Progress::show(const std::function<std::string()>& status) {
  if (on_terminal_ && Clock::now() - last_drawn_ > std::chrono::milliseconds(200)) {
    last_drawn_ = Clock::now();
    visible_ = true;
    show_on_standard_error(fmt::format("\r{}\x1b[K", status()));
  }
  return !interrupted();
}

bool Progress::show_bar(std::uint64_t done, std::uint64_t total, std::string_view noun) {
  return show([&] {
    if (done == 0) return fmt::format("the first {} is under way", noun);
    const double share = static_cast<double>(done) / static_cast<double>(total);
    const double seconds = std::chrono::duration<double>(Clock::now() - started_).count();
    return fmt::format("[{:<24}] {:3.0f}%  {}, {:.0f} s left",
                       std::string(static_cast<std::size_t>(24 * share), '#'), 100 * share,
                       counted(done, noun), seconds * (1 - share) / share);
  });
}

void Progress::clear() {
  if (std::exchange(visible_, false)) show_on_standard_error("\r\x1b[K");
}

}  // namespace elect::cli
