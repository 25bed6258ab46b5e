#pragma once

#include <array>
#include <cstdint>

#include "elect/compose/port_set.hpp"
#include "elect/protocol/look.hpp"

namespace elect {

/// Builds a spanning tree, then runs an election for trees on it.
template <class Tree, class Election, unsigned MaxEarly = Tree::max_early_messages>
struct OnSpanningTree {
  static constexpr Assumptions assumes = Tree::assumes;
  static constexpr bool wraps_election = true;
  using Message = JoinedMessages<typename Tree::Message, typename Election::Message>;
  using PortState = PortStateOf<Tree>;
  using Settings = SettingsOf<Election>;

  /// An election message from a neighbour that knew its tree ports before this node did.
  struct Early {
    Port in = no_port;
    std::variant_alternative_t<0, typename Election::Message> message;
    ELECT_FIELDS(in, message)
  };

  Tree tree;
  Election election;
  bool electing = false;
  std::uint8_t early_count = 0;
  std::array<Early, MaxEarly> early{};
  ELECT_FIELDS(tree, election, electing, early_count, early)

  Rule on_start(auto& node) { return begin_when_ready(node, tree.on_start(node)); }

  Rule on_timer(auto& node, TimerId timer = unnamed_timer) { return ring_timer(election, node, timer); }

  Rule on_message(auto& node, Port in, const KindOf<typename Tree::Message> auto& message) {
    return begin_when_ready(node, tree.on_message(node, in, message));
  }

  Rule on_message(auto& node, Port in, const decltype(Early::message)& message) {
    if (electing) return election.on_message(node, in, message);
    if (early_count >= MaxEarly) {
      node.fail("more neighbours are ahead of it than its spanning tree allows");
      return {"has no room to hold it"};
    }
    early[early_count++] = {in, message};
    return {"does not know its tree ports yet, holds it"};
  }

  bool is_stale(const auto& message) const { return declares_stale(tree, message); }

  Look look(auto& node) const {
    Look hints = electing ? election.look(node) : look_of(tree, node);
    hints.knows_tree = electing;
    return hints;
  }

  bool announces_on(auto& node, Port port, std::uint32_t /*steps*/) const {
    return tree.contains(node, port);
  }

 private:
  Rule begin_when_ready(auto& node, Rule rule) {
    if (electing || !tree.ready(node)) return rule;
    electing = true;
    election.begin(node, PortSet::where(node.degree(), [&](Port port) { return tree.contains(node, port); }));
    for (const Early& held : early) {
      if (held.in != no_port) election.on_message(node, held.in, held.message);
    }
    early = {};
    early_count = 0;
    return {"knows its tree ports, joins the election"};
  }
};

}  // namespace elect
