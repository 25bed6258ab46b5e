#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "elect/live/job/keeper.hpp"
#include "elect/os/descriptor.hpp"

namespace elect::live {

/// A path and its arguments. Empty for none.
using CommandLine = std::vector<std::string>;

struct JobOptions {
  CommandLine on_gain, program, on_loss;
  std::vector<std::string> variables;  ///< NAME=VALUE, on top of this process's.
  Duration stop_timeout{};             ///< From TERM to KILL.

  // With a lease; see Charge.
  Duration deadline = Duration::max();
  CommandLine executor;
  std::string will;
};

/// The path of an executable file, as given or from the PATH. Throws an InputError if it cannot run.
std::string locate_program(const std::string& program);

/// This process's, with these NAME=VALUE on top, and without what only the daemon may know.
std::vector<std::string> environment_with(const std::vector<std::string>& variables);

/// The programs of one term: the gain hook, the program, and in the end the loss hook. None of them, nor any
/// descendant, outlives this object, and only the loss hook outlives this process or the deadline.
class Job {
 public:
  /// Both are called on another thread.
  struct Observer {
    /// It has ended unasked, with the cause. It is at fault unless the lease ran out.
    std::function<void(const std::string& cause, bool at_fault)> ended;
    std::function<void(const std::string&)> log;
  };

  Job(JobOptions options, Observer observer);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  /// These never wait.
  void extend(Duration deadline) const;
  void replace_will(const std::string& will) const;

  /// Returns when all is gone, and the loss hook has run. Meanwhile the deadline can still be extended.
  void stop();

 private:
  struct Keeper {
    pid_t process;
    Descriptor lifeline;
  };

  Keeper start_keeper(const JobOptions& options) const;
  void watch();

  JobOptions options_;
  Observer observer_;
  std::string mark_;  ///< A variable that only this term's processes have.
  Descriptor will_;
  Keeper keeper_;
  std::atomic<bool> stopping_ = false;
  std::thread watcher_;
};

}  // namespace elect::live
