#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "elect/engine/faults/promise.hpp"

namespace elect {

struct Outcome;

/// One entry in the log of a run with faults.
struct LoggedReport {
  double time;
  NodeIndex node;

  NodeReport report;
};

/// Goes through a run's log, and holds it to the promise.
class RunHistory {
 public:
  RunHistory(const Scenario& scenario, std::span<const LoggedReport> log);

  static RunHistory at_end(const Scenario& scenario, const Outcome& outcome);

  /// Applies the changes before that time, and returns them.
  std::span<const LoggedReport> advance_to(double time);

  std::vector<ConnectedPart> parts() const { return find_parts(network_, views()); }
  std::vector<NodeIndex> leaders() const;  ///< One for each part that has one.
  const NodeView& view(NodeIndex node) const { return views_[node]; }

  /// How the promise is broken, if the run were to end here.
  std::optional<std::string> failure() const;

 private:
  NodeViews views() const;
  void apply(const LoggedReport& change);
  bool has_stayed_whole();

  const Scenario& scenario_;
  const Network& network_;
  std::span<const LoggedReport> rest_;
  std::vector<NodeView> views_;
  NodeIndex last_winner_ = no_node;
  bool whole_ = true;
  bool lost_links_ = true;  ///< Since `whole_` was last worked out.
  std::optional<std::string> overlap_;
};

/// How the network got over the faults of one moment, or over its start.
struct Recovery {
  double time;
  std::span<const Fault> faults;
  std::optional<double> duration;  ///< Until the last node knew. Empty if the next fault came first.
  std::uint64_t messages;          ///< With announcements, up to the next fault.
  std::vector<NodeIndex> leaders;  ///< One for each part that has one, if it did recover.
};

std::vector<Recovery> find_recoveries(const Scenario& scenario, const Outcome& outcome);

}  // namespace elect
