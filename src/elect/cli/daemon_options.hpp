#pragma once

#include <functional>
#include <string>

#include "elect/cli/command.hpp"
#include "elect/live/daemon/daemon.hpp"

namespace elect::cli {

/// Runs a node in this process until a signal stops it.
void serve_as_node(const live::DaemonOptions& options);

Option time_option(const std::string& name, const char* help, live::Duration& target);

/// What `node` and `cluster` share.
Options daemon_options(live::DaemonOptions& daemon);

/// Fills in what follows from the options that were given, and refuses those that do not go together.
/// `arguments` are the words after "--". Returns whether the daemon is to be exclusive; its voters may still
/// be empty.
bool complete(live::DaemonOptions& daemon, const std::vector<std::string>& arguments,
              const std::function<bool(const char* option)>& is_given);

}  // namespace elect::cli
