#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "elect/live/job/job.hpp"
#include "elect/live/node.hpp"
#include "elect/live/node/line_writer.hpp"

namespace elect::live {

struct DaemonOptions {
  NodeOptions node;
  std::string program;  ///< To run while leading, if any.
  Duration stop_timeout{5000};
};

/// Opens /dev/null for each that is closed. Or a socket would get its number, and then the events or the log.
void fill_standard_descriptors();

/// A node that prints its events and its log, and runs a program while it leads.
class Daemon {
 public:
  /// `printable` makes a line of the log safe for a terminal.
  Daemon(const DaemonOptions& options, std::string (*printable)(std::string_view));

  /// Throws if it had to end because the events could not be written.
  void run();
  void stop() { node_.stop(); }

 private:
  using Clock = std::chrono::steady_clock;

  void start_job(const Status& status);
  void log(const std::string& line);

  std::string name_, program_;
  Duration stop_timeout_;
  std::string (*printable_)(std::string_view);
  Node node_;
  std::atomic<int> output_error_ = 0;
  LineWriter events_, log_;
  Duration restart_pause_{};
  Clock::time_point next_start_;
  std::optional<Job> job_;
};

}  // namespace elect::live
