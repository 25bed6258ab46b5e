#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace elect {

/// The path of a program on the PATH.
std::optional<std::string> find_program(std::string_view name);

struct Finished {
  bool succeeded;
  std::string output, errors;
};

/// Runs the program at the path `command[0]` to its end, without a shell.
Finished run_subprocess(std::vector<std::string> command, std::string_view input);

}  // namespace elect
