#pragma once

#include <map>
#include <string>
#include <vector>

#include "elect/cli/command.hpp"

namespace elect::cli {

/// By each option's long name, the words of each time that it is given.
using GivenOptions = std::map<std::string, std::vector<std::string>>;

/// Reads TOML whose keys are the options' names without their dashes. Throws an InputError for any other key.
GivenOptions read_config_file(const std::string& path, const Options& known);

}  // namespace elect::cli
