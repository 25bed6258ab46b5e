#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <vector>

#include "elect/cli/command.hpp"

namespace elect::python {

/// "largest_component" for --largest-component; empty for an option that only the command has.
std::string keyword_of(const cli::Option& option);

/// The command line `source --keyword value ...`. None leaves an option out.
std::vector<cli::GivenOption> command_line(const cli::Options& options, const std::string& source,
                                           const nanobind::dict& keywords);

/// The request as that command line would set it. `list_options` is the member that gives its options.
template <class Request, auto list_options = &Request::options>
Request parse_request(const std::string& source, const nanobind::dict& keywords) {
  // Listing the options takes as long as a small election, so it is done once. The GIL guards their target.
  static Request target;
  static const cli::Options options = (target.*list_options)();
  static const Request defaults = target;
  const auto given = command_line(options, source, keywords);  // This may run Python, and so other threads.
  target = defaults;
  for (const auto& [option, value] : given) option->set(value);
  cli::refuse_shared_files(given);
  return target;
}

}  // namespace elect::python
