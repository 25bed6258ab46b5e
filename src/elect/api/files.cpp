#include "elect/api/files.hpp"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "elect/support/error.hpp"

namespace elect::api {

void refuse_shared_files(const std::vector<NamedFile>& files) {
  if (std::ranges::none_of(files, &Option::is_output, &NamedFile::option)) return;
  std::vector<std::pair<const Option*, std::filesystem::path>> seen;
  for (const auto& [option, name] : files) {
    std::error_code unreachable;
    const auto path = weakly_canonical(std::filesystem::absolute(name), unreachable);
    if (unreachable || is_other(std::filesystem::status(path, unreachable))) continue;
    for (const auto& [other, other_path] : seen) {
      if (path != other_path || !(option.is_output() || other->is_output())) continue;
      throw InputError("{} and {} name the same file, {}; choose another name for the output", other->name(),
                       option.name(), name);
    }
    seen.emplace_back(&option, path);
  }
}

}  // namespace elect::api
