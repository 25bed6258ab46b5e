#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "elect/engine/faults/notice.hpp"
#include "elect/engine/simulate/delay.hpp"
#include "elect/graph/network.hpp"
#include "elect/protocol/protocol.hpp"

namespace elect {

/// Which identity each node has.
struct IdentityChoice {
  std::vector<Identity> fixed;  ///< By node. If empty, each trial shuffles 0 to N - 1 anew.

  /// Reads "random", "ascending", "descending" or a list by position.
  static IdentityChoice parse(std::string_view text, const Network& network);

  std::optional<Identity> repeated() const;
};

/// Which nodes start, all before the first delivery.
struct InitiatorChoice {
  NodeIndex count = 0;
  std::vector<NodeIndex> fixed;  ///< If empty, each trial draws `count` nodes anew.

  /// Reads "all", "random:K" or a list of names.
  static InitiatorChoice parse(std::string_view text, const Network& network);
};

/// Everything about a batch of elections but the protocol.
struct Scenario {
  std::shared_ptr<const Network> network;
  std::uint64_t seed = 0;
  DelayModel delay;
  bool reorder = false;
  IdentityChoice identities;
  InitiatorChoice initiators;
  std::vector<double> weights;  ///< By node; empty if all are 1. They sum to 1 or more.
  std::shared_ptr<const FaultPlan>
      faults;  ///< Set if, and only if, the protocol is one for changing networks.

  double weight(NodeIndex node) const { return weights.empty() ? 1 : weights[node]; }

  std::shared_ptr<const Scenario> under(FaultPlan plan) const;

  /// The most messages of a run, given those of one election. A notice raises an epoch at most twice.
  std::uint64_t message_limit(std::uint64_t bound) const {
    return faults ? (2 * faults->notice_count() + 1) * bound : bound;
  }

  void draw_identities(std::uint64_t trial, std::vector<Identity>& by_node) const;
  void draw_initiators(std::uint64_t trial, std::vector<NodeIndex>& nodes) const;
};

}  // namespace elect
