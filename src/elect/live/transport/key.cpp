#include "elect/live/key.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <charconv>
#include <cstdio>
#include <cstring>
#include <memory>

#include "elect/os/descriptor.hpp"
#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect::live {
namespace {

constexpr std::string_view family = "elect-key-";
constexpr std::string_view prefix = "elect-key-1:";
constexpr std::string_view hex_digits = "0123456789abcdefABCDEF";

/// Errors quote the path, so it must not be the secret.
void refuse_key_as_path(std::string_view path) {
  const bool bare = path.size() == 2 * sizeof Key::bytes && path.find_first_not_of(hex_digits) == path.npos;
  if (bare || path.find(prefix) != path.npos)
    throw InputError("give the path of a key file, not the key itself, which others can see in a command");
}

/// No error quotes the text, which may be another secret.
Key parse(std::string_view text, const std::string& path) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text = trim(text);
  if (!text.starts_with(family)) throw InputError("{} is no key file; `elect key FILE` makes one", path);
  if (!text.starts_with(prefix)) throw InputError("{} has a key format other than 1; update elect", path);
  text.remove_prefix(prefix.size());
  Key key;
  if (text.size() != 2 * key.bytes.size() || text.find_first_not_of(hex_digits) != text.npos) {
    throw InputError("the key in {} is damaged: it must have {} hexadecimal digits; copy the file again",
                     path, 2 * key.bytes.size());
  }
  for (std::size_t i = 0; i < key.bytes.size(); ++i)
    std::from_chars(text.data() + 2 * i, text.data() + 2 * i + 2, key.bytes[i], 16);
  return key;
}

}  // namespace

void fill_from_system_randomness(std::span<std::byte> bytes) {
  or_throw(getentropy(bytes.data(), bytes.size()), "the system gives no random numbers");
}

Key Key::fresh() {
  Key key;
  fill_from_system_randomness(std::as_writable_bytes(std::span(key.bytes)));
  return key;
}

Key Key::read(const std::string& path) {
  refuse_key_as_path(path);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
  std::array<char, 4096> text;
  const std::size_t size = file ? std::fread(text.data(), 1, text.size(), file.get()) : 0;
  struct stat status{};
  if (!file || std::ferror(file.get()) != 0 || fstat(fileno(file.get()), &status) != 0)
    throw InputError("cannot read the key file {}: {}", path, std::strerror(errno));
  const Key key = parse({text.data(), size}, path);
  // The group may read: systemd's credentials show an access list that way.
  if ((status.st_mode & (S_IROTH | S_IWOTH)) != 0)
    throw InputError("the key file {} is open to every user; run chmod 600 on it", path);
  if ((status.st_mode & S_IWGRP) != 0)
    throw InputError("the key file {} can be changed by its group; run chmod g-w on it", path);
  return key;
}

void Key::write(const std::string& path) const {
  refuse_key_as_path(path);
  if (path == "-") throw InputError("'-' is no file to write to; give a file name");
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (file.get() >= 0 && file.write_all(text()) && fsync(file.get()) == 0) return;
  const int error = errno;
  if (error == EEXIST) throw InputError("{} exists, and a key replaces no file; choose another name", path);
  if (file.get() >= 0) unlink(path.c_str());
  throw InputError("cannot write {}: {}", path, std::strerror(error));
}

std::string Key::text() const { return fmt::format("{}{:02x}\n", prefix, fmt::join(bytes, "")); }

}  // namespace elect::live
