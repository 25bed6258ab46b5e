#include "elect/os/output_file.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <utility>

#include "elect/support/error.hpp"

namespace elect {

namespace {

/// More than any command opens. Atomic, because a signal handler reads it.
std::array<std::atomic<const char*>, 8> open_drafts;

void replace_draft(const char* before, const char* after) {
  for (auto& draft : open_drafts) {
    if (const char* expected = before; draft.compare_exchange_strong(expected, after)) return;
  }
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_ == "-") throw InputError("'-' is no file to write to; give a file name");
  std::error_code ignored;
  const auto status = std::filesystem::status(path_, ignored);
  if (exists(status) && !is_regular_file(status)) {
    stream_ = std::fopen(path_.c_str(), "w");
  } else {
    target_ = std::filesystem::weakly_canonical(path_);
    if (exists(status) && access(path_.c_str(), W_OK) != 0) fail();
    draft_ = fmt::format("{}.{}.draft", target_.string(), getpid());
    stream_ = std::fopen(draft_.c_str(), "wx");
    if (exists(status)) std::filesystem::permissions(draft_, status.permissions(), ignored);
  }
  if (stream_ == nullptr) fail();
  if (!draft_.empty()) replace_draft(nullptr, draft_.c_str());
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!draft_.empty()) std::remove(draft_.c_str());
  forget_draft();
}

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream_) != text.size()) fail();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail();
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  forget_draft();
}

void OutputFile::forget_draft() {
  replace_draft(draft_.c_str(), nullptr);
  draft_.clear();
}

void OutputFile::remove_all_drafts() {
  for (const auto& draft : open_drafts) {
    if (const char* path = draft) unlink(path);
  }
}

void OutputFile::fail() const { throw InputError("cannot write {}: {}", path_, std::strerror(errno)); }

}  // namespace elect
