#pragma once

#include <cstdint>
#include <type_traits>

#include "elect/protocol/look.hpp"
#include "elect/protocol/node.hpp"

namespace elect {

template <class Id>
struct Elected {
  static constexpr const char* name = "announcement";
  [[no_unique_address]] Id leader{};
  std::uint32_t steps = 0;
  ELECT_FIELDS(leader, steps)
};

/// Runs an election in which only the winner decides, then tells every other node.
template <class Election, class Id = Identity>
struct Announced {
  static constexpr Assumptions assumes = Election::assumes;
  static constexpr bool wraps_election = true;
  using Announcement = Elected<std::conditional_t<assumes.identities, Id, Nothing>>;
  using Message = JoinedMessages<typename Election::Message, Messages<Announcement>>;
  using PortState = PortStateOf<Election>;
  using Settings = SettingsOf<Election>;

  Election election;
  bool informed = false;
  ELECT_FIELDS(election, informed)

  auto durable()
    requires Durable<Election>
  {
    return election.durable();
  }

  Rule on_start(auto& node) {
    auto candidate = announcing(node);
    return election.on_start(candidate);
  }

  Rule on_recover(auto& node) {
    auto candidate = announcing(node);
    return recover(election, candidate);
  }

  Rule on_timer(auto& node, TimerId timer = unnamed_timer) {
    auto candidate = announcing(node);
    return ring_timer(election, candidate, timer);
  }

  template <class Node>
    requires HearsLinks<Election, Node>
  Rule on_link(Node& node, Port port, bool up) {
    auto candidate = announcing(node);
    return election.on_link(candidate, port, up);
  }

  Rule on_message(auto& node, Port in, const KindOf<typename Election::Message> auto& message) {
    auto candidate = announcing(node);
    return election.on_message(candidate, in, message);
  }

  Rule on_message(auto& node, Port in, const Announcement& announcement) {
    if (informed) return {"knows already"};
    node.follow(announcement.leader);
    pass_on(node, in, announcement);
    return {"learns the result"};
  }

  bool is_stale(const KindOf<typename Election::Message> auto& message) const {
    return declares_stale(election, message);
  }
  bool is_stale(const Announcement& /*announcement*/) const { return informed; }

  Look look(auto& node) const { return look_of(election, node); }

  bool announces_on(auto& node, Port port, std::uint32_t steps) const {
    return passes_announcement(election, node, port, steps);
  }

 private:
  auto announcing(auto& node) {
    return when_leading(node, [this, node](const Victory& victory) mutable {
      node.lead(victory);
      Announcement announcement{.steps = victory.steps};
      if constexpr (assumes.identities) announcement.leader = node.identity();
      pass_on(node, no_port, announcement);
    });
  }

  void pass_on(auto& node, Port in, const Announcement& announcement) {
    informed = true;
    for (Port port = 0; port < node.degree(); ++port) {
      if (port != in && announces_on(node, port, announcement.steps)) node.announce(port, announcement);
    }
  }
};

}  // namespace elect
