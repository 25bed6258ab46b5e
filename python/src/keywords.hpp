#pragma once

#include <nanobind/nanobind.h>

#include <string>

#include "elect/cli/command.hpp"

namespace elect::python {

/// "largest_component" for --largest-component; empty for an option that only the command has.
std::string keyword_of(const cli::Option& option);

/// Sets the options as the command line `source --keyword value ...` would. None leaves an option alone.
void set_options(const cli::Options& options, const std::string& source, const nanobind::dict& keywords);

}  // namespace elect::python
