#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "elect/live/options.hpp"
#include "elect/os/descriptor.hpp"

namespace elect::live {

struct JobOptions {
  std::string path;
  std::vector<std::string> variables;  ///< NAME=VALUE, on top of this process's.
  Duration delay{};                    ///< Before it starts.
  Duration stop_timeout{};             ///< From TERM to KILL.
};

/// The path of an executable file, as given or from the PATH. Throws an InputError if it cannot run.
std::string locate_program(const std::string& program);

/// A running program. Neither it nor any descendant outlives this object, or this process.
class Job {
 public:
  /// If it ends by itself, `on_end` is told how, on another thread.
  Job(const JobOptions& options, std::function<void(const std::string&)> on_end);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

 private:
  Descriptor lifeline_;
  std::atomic<bool> stopping_ = false;
  std::thread watcher_;
};

}  // namespace elect::live
