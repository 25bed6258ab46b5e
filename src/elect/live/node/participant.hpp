#pragma once

#include <functional>
#include <memory>
#include <string>

#include "elect/live/options.hpp"
#include "elect/live/status.hpp"
#include "elect/protocol/actions.hpp"

namespace elect::live {

enum class StepDown : std::uint8_t { rotate, resign };

/// The protocol on its links. It calls its observer from `run`, which must never be kept waiting.
class Participant {
 public:
  struct Observer {
    std::function<void(const Status&)> changed;
    std::function<void(const std::string&)> log;
    /// Comes just before each `step_down` takes effect.
    std::function<void()> stepping_down;
    /// See Tenure::Host.
    std::function<void(Duration, const std::vector<std::uint8_t>&)> renewed;
    std::function<void()> outranked;
  };

  static std::unique_ptr<Participant> make(const NodeOptions& options, Observer observer);
  virtual ~Participant() = default;

  virtual void run() = 0;
  virtual bool can_step_down() const = 0;

  // For other threads. All take effect in the order of their calls.
  virtual void step_down(StepDown how) = 0;
  virtual void set_drained(bool /*drained*/) {}
  virtual void term_is_over(std::uint64_t /*token*/) {}
  virtual void post(std::function<void()> task) = 0;
  virtual void stop() = 0;

  // For a task that was posted.
  virtual Overview overview() const = 0;
  virtual void reconfigure(const NodeOptions& options) = 0;
};

std::unique_ptr<Participant> make_steady_participant(const NodeOptions& options,
                                                     Participant::Observer observer);
std::unique_ptr<Participant> make_part_player(const NodeOptions& options, Participant::Observer observer);

State state_of(Role role);

}  // namespace elect::live
