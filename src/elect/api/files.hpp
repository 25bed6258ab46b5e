// The files that a request names.
#pragma once

#include <string>
#include <vector>

#include "elect/api/option.hpp"

namespace elect::api {

struct NamedFile {
  Option option;
  std::string path;
};

/// Those that it writes, and those that it may read.
std::vector<NamedFile> files_of(auto& request) {
  std::vector<NamedFile> files;
  request.options([&](const Option& option, const auto& field) {
    if (!option.is_output() && !option.is_argument() && !option.form.may_be_file) return;
    if (std::string path = words_of(option, field); !path.empty()) files.push_back({option, std::move(path)});
  });
  return files;
}

/// A slip of the shell's completion must not cost the user their network or weights.
void refuse_shared_files(const std::vector<NamedFile>& files);

}  // namespace elect::api
