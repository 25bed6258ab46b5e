#include "elect/live/lease/state_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <cctype>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "elect/link/frame.hpp"
#include "elect/support/error.hpp"

namespace elect::live {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view state_format = "elect-state";
constexpr int state_version = 1;

/// As in a URL, so that any bytes can be a file's name or JSON text.
std::string escaped(std::string_view name) {
  std::string text;
  for (const unsigned char byte : name) {
    const bool plain = byte < 128 && (std::isalnum(byte) != 0 || byte == '-' || byte == '_' || byte == '.');
    text += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return text;
}

std::string unescaped(const std::string& text) {
  std::string name;
  for (std::size_t i = 0; i < text.size(); i += text[i] == '%' ? 3 : 1)
    name += text[i] == '%' ? static_cast<char>(std::stoi(text.substr(i + 1, 2), nullptr, 16)) : text[i];
  return name;
}

std::vector<std::string> each(std::vector<std::string> names, auto convert) {
  for (std::string& name : names) name = convert(name);
  return names;
}

fs::path state_path(const NodeOptions& options) {
  const auto variable = [](const char* name) -> std::string {
    const char* value = std::getenv(name);
    return value != nullptr && *value == '/' ? value : "";
  };
  const std::string file = escaped(options.name) + ".state", of_service = variable("STATE_DIRECTORY");
  if (!options.state_dir.empty()) return fs::absolute(options.state_dir) / file;
  if (!of_service.empty()) return fs::path(of_service.substr(0, of_service.find(':'))) / file;
  fs::path home = variable("XDG_STATE_HOME");
  if (home.empty() && variable("HOME").empty()) throw InputError("HOME is not set, so give --state-dir");
  if (home.empty()) home = variable("HOME") + "/.local/state";
  // One user may run several networks whose nodes have the same names.
  return home / "elect" / fmt::format("port-{}", options.listen.port) / file;
}

/// Of the compact text with sorted keys, so that an editor's line ends and spaces do not count as damage.
std::uint32_t checksum_of(const nlohmann::json& content) {
  link::Crc32 crc;
  for (const char byte : content.dump()) crc.add(byte);
  return crc.value();
}

void sync_folder(const fs::path& folder) {
  const Descriptor opened(or_throw(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), "open"));
  or_throw(fsync(opened.get()), "fsync");
}

void make_folder(const fs::path& folder) {
  if (fs::is_directory(folder)) return;
  make_folder(folder.parent_path());
  fs::create_directory(folder);
  sync_folder(folder.parent_path());
}

}  // namespace

StateFile::StateFile(const NodeOptions& options) : name_(escaped(options.name)), path_(state_path(options)) {
  try {
    open_and_read();
    return;
  } catch (const InputError&) {
    throw;
  } catch (const std::system_error& error) {
    trouble_ = fmt::format("it cannot use {}: {}", path_.string(), error.code().message());
  } catch (const std::domain_error& error) {
    trouble_ = fmt::format("{} {}", path_.string(), error.what());
  } catch (const std::exception&) {
    trouble_ =
        fmt::format("{} is damaged; delete it while the other voters run, and restart", path_.string());
  }
  stored_ = {};
  unreadable_ = true;
}

void StateFile::open_and_read() {
  make_folder(path_.parent_path());
  const std::string lock_path = path_.string() + ".lock";
  lock_ =
      Descriptor(or_throw(open(lock_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR), "open"));
  // A record lock, unlike flock's, is not passed on to a job's keeper, which may outlive this process.
  struct flock whole{.l_type = F_WRLCK};
  if (fcntl(lock_.get(), F_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES))
    throw InputError("a running node has that name already, and keeps its state in {}", path_.string());
  if (!fs::exists(path_)) return;

  std::ifstream file(path_);
  if (!file) or_throw(-1, "open");
  nlohmann::json json = nlohmann::json::parse(file);
  if (json.at("format") == state_format && json.at("version") > state_version)
    throw std::domain_error("was written by a newer elect; update this one");
  const std::uint32_t checksum = json.at("crc32");
  json.erase("crc32");
  if (checksum != checksum_of(json)) throw std::runtime_error("checksum");
  if (json.at("node") != name_) throw std::domain_error("belongs to another node");
  stored_ = {{json.at("highest_token"), json.at("holder"), json.at("token"), json.at("period_ms")},
             {each(json.at("voters"), unescaped), each(json.at("former_voters"), unescaped),
              json.at("established"), json.at("settled"), unescaped(json.at("rival"))}};
}

bool StateFile::store(const StoredState& state) {
  if (unreadable_) return false;
  try {
    write(state);
  } catch (const std::system_error& error) {
    trouble_ = fmt::format("it cannot write {}: {}", path_.string(), error.code().message());
    return false;
  }
  stored_ = state;
  trouble_.clear();
  return true;
}

void StateFile::write(const StoredState& state) const {
  const auto& [vote, lists] = state;
  nlohmann::json json{{"format", state_format},
                      {"version", state_version},
                      {"node", name_},
                      {"highest_token", vote.highest},
                      {"holder", vote.holder},
                      {"token", vote.token},
                      {"period_ms", static_cast<std::uint64_t>(vote.period)},
                      {"voters", each(lists.present, escaped)},
                      {"former_voters", each(lists.former, escaped)},
                      {"established", lists.established},
                      {"settled", lists.settled},
                      {"rival", escaped(lists.rival)}};
  json["crc32"] = checksum_of(json);
  const std::string draft = path_.string() + ".draft";
  const Descriptor file(
      or_throw(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR), "open"));
  if (!file.write_all(json.dump() + '\n') || fsync(file.get()) != 0 ||
      rename(draft.c_str(), path_.c_str()) != 0) {
    const int error = errno;
    unlink(draft.c_str());
    throw std::system_error(error, std::generic_category());
  }
  sync_folder(path_.parent_path());
}

}  // namespace elect::live
