#include "elect/engine/observed_run.hpp"

#include <map>
#include <optional>
#include <unordered_map>

#include "elect/engine/handler_error.hpp"
#include "elect/engine/simulate/simulator.hpp"
#include "elect/support/error.hpp"

namespace elect {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

/// When a schedule wants each thing to happen.
class Timetable {
 public:
  explicit Timetable(std::span<const ScheduledStep> schedule) : schedule_(schedule) {
    for (std::size_t i = 0; i < schedule.size(); ++i) {
      const auto [stimulus, node, message] = schedule[i];
      times_.emplace(std::pair(stimulus, stimulus == Stimulus::message ? message : node), i + 1);
    }
  }

  /// Takes the earliest entry for a node's start or timer, or for a message. Without one, that
  /// happens after the end.
  double take(Stimulus stimulus, std::uint64_t subject) {
    const auto entry = times_.lower_bound({stimulus, subject});
    const bool found = entry != times_.end() && entry->first == std::pair(stimulus, subject);
    return static_cast<double>(found ? times_.extract(entry).mapped() : schedule_.size() + 1);
  }

  const ScheduledStep* at(double time) const {
    return time <= static_cast<double>(schedule_.size()) ? &schedule_[static_cast<std::size_t>(time) - 1]
                                                         : nullptr;
  }

 private:
  std::span<const ScheduledStep> schedule_;
  std::multimap<std::pair<Stimulus, std::uint64_t>, std::size_t> times_;
};

struct Parcel {
  std::uint64_t number = 0;
};

/// Holds the real states and messages, and carries out what their handlers do.
class Session {
 public:
  Session(const Instance& instance, const Observer& observer, std::optional<Timetable> timetable)
      : instance_(instance), observer_(observer), timetable_(std::move(timetable)) {
    for (NodeIndex node = 0; node < instance.network().node_count(); ++node)
      states_.push_back({instance.protocol().running_state(instance.network().degree(node))});
  }

  std::uint64_t steps_taken() const { return steps_taken_; }

  void start(auto& node) {
    if (!timetable_) return take_step(node, {Stimulus::start, node.runtime().index}, no_port);
    node.set_timer(timetable_->take(Stimulus::start, node.runtime().index));
  }

  /// Under a timetable, a late start comes as a timer too.
  void ring(auto& node) {
    const ScheduledStep* wanted = timetable_ ? timetable_->at(node.runtime().now) : nullptr;
    const bool starts =
        wanted != nullptr && wanted->stimulus == Stimulus::start && !states_[node.runtime().index].started;
    take_step(node, {starts ? Stimulus::start : Stimulus::timer, node.runtime().index}, no_port);
  }

  void take_step(auto& node, const ScheduledStep& what, Port in) {
    const double now = node.runtime().now;
    if (timetable_) {
      const ScheduledStep* wanted = timetable_->at(now);
      if (wanted == nullptr || *wanted != what || now != static_cast<double>(steps_taken_ + 1)) return;
    }
    ++steps_taken_;
    const Memory message =
        what.stimulus == Stimulus::message ? std::move(in_flight_.extract(what.message).mapped()) : Memory();
    const Instance::Step step = run_handler(what, in, message, now);
    for (const Action& action : step.turn.actions) carry_out(node, action);
    observer_({now, what, in, message, step, states_[what.node].memory});
  }

 private:
  Instance::Step run_handler(const ScheduledStep& what, Port in, const Memory& message, double now) {
    try {
      return instance_.step(what.node, states_[what.node], what.stimulus, in, message);
    } catch (const HandlerError& error) {
      error.note_step(instance_.scenario(), instance_.trial(), what.node, now);
      throw;
    }
  }

  void carry_out(auto& node, const Action& action) {
    const auto runtime = node.runtime();
    const auto wait_for = [&](Stimulus stimulus, std::uint64_t subject) {
      return std::max(0.0, timetable_->take(stimulus, subject) - runtime.now);
    };
    std::visit(
        Overloaded{[&](const action::Send& send) {
                     const Parcel parcel{sent_++};
                     in_flight_.emplace(parcel.number, send.message);
                     if (timetable_) runtime.delays.force_next(wait_for(Stimulus::message, parcel.number));
                     send.announcement ? node.announce(send.port, parcel) : node.send(send.port, parcel);
                   },
                   [&](const action::SetTimer& timer) {
                     node.set_timer(timetable_ ? wait_for(Stimulus::timer, runtime.index) : timer.delay);
                   },
                   [&](const Victory& victory) { node.lead(victory); },
                   [&](const action::Follow& follow) {
                     follow.leader ? node.follow(*follow.leader) : node.follow(Nothing{});
                   },
                   [&](const action::Fail& fail) { node.fail(fail.reason); },
                   [&](const action::Count& count) { node.count(count.column, count.phase); },
                   [&](const NodeReport& report) { node.report(report); }},
        action);
  }

  const Instance& instance_;
  const Observer& observer_;
  std::optional<Timetable> timetable_;
  std::vector<Instance::NodeState> states_;
  std::unordered_map<std::uint64_t, Memory> in_flight_;
  std::uint64_t sent_ = 0;
  std::uint64_t steps_taken_ = 0;
};

/// The protocol that the simulator runs in place of an erased one.
struct StandIn {
  static constexpr Assumptions assumes{.identities = true};
  static constexpr bool sees_runtime = true;
  static constexpr bool meets_faults = true;
  using Message = Messages<Parcel>;
  using Settings = Session*;

  static Rule on_start(auto& node) {
    node.settings()->start(node);
    return {};
  }

  static Rule on_timer(auto& node) {
    node.settings()->ring(node);
    return {};
  }

  static Rule on_message(auto& node, Port in, Parcel parcel) {
    node.settings()->take_step(node, {Stimulus::message, node.runtime().index, parcel.number}, in);
    return {};
  }
};

Outcome simulate(const Instance& instance, Scenario scenario, Session& session, std::uint64_t message_bound) {
  scenario.identities.fixed = instance.identities;
  const auto shared = std::make_shared<const Scenario>(std::move(scenario));
  return std::make_unique<Simulator<StandIn>>(shared, &session, message_bound)->run(instance.trial());
}

}  // namespace

Outcome observe_run(const Instance& instance, std::uint64_t message_bound, const Observer& observer) {
  Session session(instance, observer, std::nullopt);
  return simulate(instance, instance.scenario(), session, message_bound);
}

Outcome observe_schedule(const Instance& instance, std::span<const ScheduledStep> schedule,
                         const Observer& observer) {
  Scenario scenario = instance.scenario();
  scenario.initiators = {instance.network().node_count()};
  Session session(instance, observer, Timetable(schedule));
  const Outcome outcome =
      simulate(instance, std::move(scenario), session, schedule.size() + instance.network().node_count());
  if (session.steps_taken() != schedule.size()) {
    throw InputError(
        "step {} of the schedule cannot happen; was it made for another version of the algorithm?",
        session.steps_taken() + 1);
  }
  return outcome;
}

}  // namespace elect
