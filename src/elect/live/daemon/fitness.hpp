#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "elect/live/job/job.hpp"

namespace elect::live {

/// Whether a daemon should stand: it is not drained, passes its health check, and its job has not just
/// failed.
class Fitness {
 public:
  struct Observer {
    std::function<void(bool fit)> changed;  ///< It must not wait.
    std::function<void(const std::string&)> log;
  };

  /// With a check, it is unfit until that has passed.
  Fitness(CommandLine check, Duration interval, std::string name, Observer observer);
  ~Fitness();

  void set_drained(bool drained);

  /// Returns for how long it will not stand.
  Duration pause_after_failure();

  bool is_drained() const;
  bool is_healthy() const;

  /// Why it is unfit, if so.
  std::string objection() const;

 private:
  using Clock = std::chrono::steady_clock;

  void serve();
  std::string run_check() const;
  std::string find_objection() const;
  void tell();

  CommandLine check_;
  Duration interval_;
  std::string name_;
  Observer observer_;
  Descriptor closing_bell_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  bool drained_ = false, closing_ = false;
  std::string illness_;
  Duration pause_{};
  Clock::time_point pause_ends_;
  std::thread thread_;
};

}  // namespace elect::live
