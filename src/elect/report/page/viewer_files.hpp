#pragma once

#include <span>
#include <string_view>

namespace elect {

struct ViewerFile {
  std::string_view name, text;
};

/// The files of viewer/, which the build embeds.
std::span<const ViewerFile> viewer_files();

}  // namespace elect
