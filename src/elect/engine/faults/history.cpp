#include "elect/engine/faults/history.hpp"

#include <algorithm>
#include <cmath>

#include "elect/engine/outcome.hpp"

namespace elect {

RunHistory::RunHistory(const Scenario& scenario, std::span<const LoggedReport> log)
    : scenario_(scenario), network_(*scenario.network), rest_(log) {
  for (NodeIndex node = 0; node < network_.node_count(); ++node)
    views_.emplace_back(scenario.faults->scripts[node], network_.degree(node));
}

RunHistory RunHistory::at_end(const Scenario& scenario, const Outcome& outcome) {
  RunHistory history(scenario, outcome.log);
  history.advance_to(INFINITY);
  return history;
}

std::vector<NodeIndex> RunHistory::leaders() const {
  std::vector<NodeIndex> found;
  for (const ConnectedPart& part : parts()) {
    if (part.leader != no_node) found.push_back(part.leader);
  }
  return found;
}

NodeViews RunHistory::views() const {
  return [this](NodeIndex node) -> const NodeView& { return views_[node]; };
}

std::span<const LoggedReport> RunHistory::advance_to(double time) {
  const auto passed =
      rest_.first(std::ranges::lower_bound(rest_, time, {}, &LoggedReport::time) - rest_.begin());
  for (const LoggedReport& change : passed) apply(change);
  rest_ = rest_.subspan(passed.size());
  return passed;
}

// Only a link that comes back or a crash can leave fewer parts, so it is enough to look before those.
bool RunHistory::has_stayed_whole() {
  if (std::exchange(lost_links_, false)) whole_ = whole_ && is_whole(network_, views());
  return whole_;
}

void RunHistory::apply(const LoggedReport& change) {
  NodeView& view = views_[change.node];
  if (const auto* notice = std::get_if<FaultNotice>(&change.report)) {
    const bool crashes = notice->kind == FaultNotice::Kind::crash;
    if (notice->kind == FaultNotice::Kind::up || crashes) has_stayed_whole();
    lost_links_ = lost_links_ || notice->kind == FaultNotice::Kind::down || crashes;
    whole_ = whole_ && !notice->boots();
    return view.apply(change.report);
  }
  view.apply(change.report);
  if (!view.leads() || overlap_) return;
  const NodeIndex previous = std::exchange(last_winner_, change.node);
  if (previous == no_node) return;
  if (auto overlap = find_overlap(network_, views(), change.node, previous); overlap && has_stayed_whole())
    overlap_ = std::move(overlap);
}

std::optional<std::string> RunHistory::failure() const {
  return overlap_ ? overlap_ : find_unsettled(scenario_, views());
}

std::vector<Recovery> find_recoveries(const Scenario& scenario, const Outcome& outcome) {
  RunHistory history(scenario, outcome.log);
  std::vector<Recovery> recoveries;
  std::span<const Fault> rest = scenario.faults->faults;
  std::uint64_t sent = 0;
  for (double time = 0; std::isfinite(time);) {
    const auto count = std::ranges::upper_bound(rest, time, {}, &Fault::time) - rest.begin();
    Recovery& recovery = recoveries.emplace_back(Recovery{time, rest.first(count)});
    rest = rest.subspan(count);
    time = rest.empty() ? INFINITY : rest[0].time;

    const auto changes = history.advance_to(time);
    const std::size_t passed = scenario.faults->faults.size() - rest.size();
    const std::uint64_t sent_by_then =
        passed < outcome.sent_before_fault.size() ? outcome.sent_before_fault[passed] : outcome.sent();
    recovery.messages = sent_by_then - sent;
    sent = sent_by_then;
    if (time <= scenario.faults->all_noticed[passed] || history.failure()) continue;
    recovery.duration = 0;
    for (const LoggedReport& change : changes) {
      if (std::holds_alternative<Standing<Identity>>(change.report))
        recovery.duration = change.time - recovery.time;
    }
    recovery.leaders = history.leaders();
  }
  return recoveries;
}

}  // namespace elect
