#include "elect/check/counterexample.hpp"

#include <algorithm>
#include <deque>
#include <list>

#include "elect/check/state_table.hpp"

namespace elect::check {
namespace {

using Path = std::vector<Input>;

/// A few seconds' worth. The verdict is in already, and the user is waiting for it.
constexpr std::uint64_t max_effort = 200'000'000;

struct Reached {
  State state;
  std::uint64_t sent;
  std::size_t number = 0;
};

/// The shortest path of at least one step to a goal, unless the limits come first. If `sent_matters`,
/// states with different message counts are told apart.
std::optional<Path> shortest_path(const System& system, Reached start, bool sent_matters, const Limits& limits,
                                  const std::function<bool(const Reached&, const Move&)>& is_goal) {
  struct Arrival {
    std::size_t from;
    Input input;
  };
  std::deque<Arrival> arrivals(1);
  std::deque<Reached> frontier{std::move(start)};
  StateTable<Nothing> seen;
  for (std::uint64_t effort = 0; !frontier.empty(); frontier.pop_front()) {
    const Reached& here = frontier.front();
    const std::uint64_t state_bytes = 128 + sizeof(LocalId) * here.state.locals.size() + 2 * sizeof(Input) * here.state.pending.size();
    for (std::size_t index = 0; index < here.state.pending.size(); ++index) {
      if (!system.is_enabled(here.state.pending, index)) continue;
      const std::uint64_t bytes = seen.bytes() + system.model().bytes() + arrivals.size() * sizeof(Arrival) + frontier.size() * state_bytes;
      if (bytes > limits.max_bytes || (effort += state_bytes / 16) > max_effort) return std::nullopt;

      Reached next{here.state, here.sent, arrivals.size()};
      const Move move = system.advance(next.state, index);
      next.sent += move.messages;
      const std::uint64_t hash = System::hash(next.state) + (sent_matters ? SplitMix::at(3, next.sent) : 0);
      if (seen.find(hash) != nullptr) continue;
      seen.add(hash, {});
      arrivals.push_back({here.number, here.state.pending[index]});
      if (is_goal(next, move)) {
        Path path;
        for (std::size_t at = next.number; at != 0; at = arrivals[at].from) path.push_back(arrivals[at].input);
        return Path(path.rbegin(), path.rend());
      }
      frontier.push_back(std::move(next));
      if (seen.size() % 1024 == 0 && !limits.keep_going(0)) return std::nullopt;
    }
  }
  return std::nullopt;
}

void follow(const System& system, State& state, std::span<const Input> path) {
  for (const Input& input : path) system.advance(state, std::ranges::find(state.pending, input) - state.pending.begin());
}

std::optional<Violation> shortest_failure(const System& system, const Violation& found, const Limits& limits) {
  if (found.path.empty()) return found;
  System::Beginning beginning = system.begin();
  const auto path = shortest_path(system, {std::move(beginning.state), beginning.messages}, found.over_bound, limits,
      [&](const Reached& reached, const Move& move) {
        return reached.sent > limits.message_bound || system.is_wrong(reached.state.locals, reached.state.pending, move.eventful);
      });
  return path ? std::optional(Violation{*path}) : std::nullopt;
}

std::optional<Violation> shortest_lasso(const System& system, const Violation& found, const Limits& limits) {
  const State first = system.begin().state;
  State knot = first;
  follow(system, knot, std::span(found.path).first(*found.cycle_start));
  const auto is_knot = [&](const Reached& reached, const Move&) { return reached.state == knot; };
  auto path = first == knot ? Path() : shortest_path(system, {first, 0}, false, limits, is_knot);
  const auto cycle = shortest_path(system, {knot, 0}, false, limits, is_knot);
  if (!path || !cycle) return std::nullopt;
  const std::size_t cycle_start = path->size();
  path->insert(path->end(), cycle->begin(), cycle->end());
  return Violation{*path, cycle_start};
}

/// Numbers the messages of a path as the simulator will, and delivers the stale ones that the
/// search left out where they are in the way.
class Scheduler {
 public:
  explicit Scheduler(const System& system) : system_(system), model_(system.model()) {
    for (NodeIndex node = 0; node < model_.instance().network().node_count(); ++node) locals_.push_back(model_.initial(node));
  }

  void take(const Input& input) {
    if (model_.detail(input).stimulus != Stimulus::message) return happen(input, 0);
    for (auto sent = in_flight_.begin();;) {
      const auto [candidate, number] = *sent;
      if (system_.fifo() ? candidate.channel != input.channel : candidate != input) {
        ++sent;
        continue;
      }
      sent = in_flight_.erase(sent);
      happen(candidate, number);
      if (candidate == input) return;
    }
  }

  void deliver_the_rest() {
    while (!in_flight_.empty()) take(Input(in_flight_.front().first));
  }

  Schedule schedule;

 private:
  void happen(const Input& input, std::uint64_t number) {
    schedule.push_back({model_.detail(input).stimulus, input.node, number});
    const Move move = model_.move(locals_[input.node], input);
    locals_[input.node] = move.next;
    for (const Input& output : move.outputs) {
      if (model_.detail(output).stimulus == Stimulus::message) in_flight_.emplace_back(output, sent_++);
    }
  }

  const System& system_;
  Model& model_;
  std::vector<LocalId> locals_;
  std::list<std::pair<Input, std::uint64_t>> in_flight_;
  std::uint64_t sent_ = 0;
};

}  // namespace

Counterexample shorten(Model& model, const System::Rules& rules, const Violation& found, const Limits& limits) {
  const System searched(model, rules);
  const System plain(model, {.any_initiators = rules.any_initiators, .drop_stale = false});
  const auto better = found.cycle_start ? shortest_lasso(searched, found, limits) : shortest_failure(plain, found, limits);
  const Violation& violation = better ? *better : found;
  const System& system = better && !found.cycle_start && !found.path.empty() ? plain : searched;

  System::Beginning beginning = system.begin();
  Scheduler scheduler(system);
  Counterexample counterexample{.instance = model.instance(), .shortest = better.has_value()};
  for (const Input& start : beginning.starts) scheduler.take(start);
  for (std::size_t i = 0; i < violation.path.size(); ++i) {
    if (violation.cycle_start == i) counterexample.cycle_start = scheduler.schedule.size();
    scheduler.take(violation.path[i]);
  }
  follow(system, beginning.state, violation.path);
  if (system.may_end(beginning.state.locals, beginning.state.pending)) scheduler.deliver_the_rest();
  counterexample.schedule = std::move(scheduler.schedule);
  return counterexample;
}

}  // namespace elect::check
