#include "elect/support/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "elect/support/error.hpp"

namespace elect {

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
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
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!draft_.empty()) std::remove(draft_.c_str());
}

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream_) != text.size()) fail();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail();
  if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_.clear();
}

void OutputFile::fail() const { throw InputError("cannot write {}: {}", path_, std::strerror(errno)); }

}  // namespace elect
