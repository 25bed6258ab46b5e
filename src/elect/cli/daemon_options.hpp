#pragma once

#include <fmt/format.h>

#include "elect/cli/command.hpp"
#include "elect/live/node/daemon.hpp"

namespace elect::cli {

/// Runs a node in this process until a signal stops it.
void serve_as_node(const live::DaemonOptions& options);

inline Option time_option(const std::string& name, const char* help, live::Duration& target) {
  return {name, "TIME", fmt::format("{} ({:g}s)", help, static_cast<double>(target.count()) / 1000),
          [name, &target](const std::string& text) { target = live::parse_duration(text, name); }};
}

/// What `node` and `cluster` share.
inline Options daemon_options(live::DaemonOptions& daemon) {
  live::NodeOptions& node = daemon.node;
  return {
      text_option("--exec", "PROGRAM", "Run this only while leading; it gets no shell or arguments",
                  daemon.program),
      {"--rotate", "PERIOD", "The leader draws lots anew after a time such as 500ms, 30s or 1h",
       [&node](const std::string& text) { node.rotate = live::parse_duration(text, "--rotate"); }},
      count_option(
          "--min-members", "N", "A smaller part has no leader; the same on all nodes (1)",
          [&node](auto count) { node.min_members = count; }, 1, UINT32_MAX),
      time_option("--heartbeat", "Between signs of life on a link", node.heartbeat),
      time_option("--timeout", "A neighbour that is silent for this long is gone", node.timeout),
      time_option("--grace", "At its start, a node waits this long for neighbours before it leads",
                  node.grace),
      time_option("--stop-timeout", "From SIGTERM to SIGKILL for the program", daemon.stop_timeout),
  };
}

}  // namespace elect::cli
