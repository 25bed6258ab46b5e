// Starts the fair election for trees or for polyominoids on links that come up one by one.
#pragma once

#include <cstdint>
#include <new>
#include <type_traits>

#include "elect.h"
#include "elect/algorithms/fair/fair.hpp"
#include "elect/algorithms/fair/rightmost_tree.hpp"
#include "elect/compose/announcement.hpp"
#include "elect/compose/on_spanning_tree.hpp"
#include "elect/protocol/actions.hpp"

namespace elect::firmware {

inline constexpr const char* crossed_wiring = "the ends of a link disagree";

/// `node.settings()[port]` is that port's elect_wiring. A link that goes down is the host's business.
class OneShot {
  using OnTree = Announced<Fair>;
  // On FIFO links a neighbour whose port list is missing has not offered either, which leaves three.
  using OnGrid = Announced<OnSpanningTree<RightmostTree, Fair, 3>>;

 public:
  /// The first message on each link.
  struct Facing {
    static constexpr const char* name = "facing";
    std::uint8_t wiring = ELECT_UNUSED;
    ELECT_FIELDS(wiring)
  };

  struct PortState {
    bool up = false;
  };

  using Message = JoinedMessages<OnGrid::Message, Messages<Facing>>;

  OneShot() : tree_() {}

  void on_start(auto& node) {
    Inner inner(node, *this);
    if (is_tree(node)) {
      tree_.election.on_start(inner);
    } else {
      new (&grid_) OnGrid;
    }
  }

  void on_link(auto& node, Port port, bool up) {
    if (!up || informed(node)) return;
    node.port(port).up = true;
    node.send(port, Facing{node.settings()[port]});
    if (is_tree(node)) {
      if (port == tree_.held_for) node.send(port, tree_.held);
    } else if (PortSet::where(node.degree(), [&](Port each) { return !node.port(each).up; }).size == 0) {
      Inner inner(node, *this);
      grid_.on_start(inner);
    }
  }

  template <class Kind>
  void on_message(auto& node, Port in, const Kind& message) {
    if (crossed_ || informed(node)) return;  // A neighbour that reboots must not start a second election.
    Inner inner(node, *this);
    if constexpr (std::is_same_v<Kind, Facing>) {
      crossed_ = message.wiring != opposite(node.settings()[in]);
      if (crossed_) node.fail(crossed_wiring);
    } else if (!is_tree(node)) {
      grid_.on_message(inner, in, message);
    } else if constexpr (KindOf<Kind, OnTree::Message>) {
      tree_.election.on_message(inner, in, message);
    }
  }

  bool informed(const auto& node) const { return is_tree(node) ? tree_.election.informed : grid_.informed; }

 private:
  /// The node that the election sees.
  template <class Node>
  class Inner : public Node {
   public:
    Inner(const Node& node, OneShot& owner) : Node(node), owner_(&owner) {}

    Direction direction(Port port) const {
      return static_cast<Direction>(this->settings()[port] - ELECT_EAST);
    }
    void lead(const Victory& /*victory*/ = {}) const { decide(Role::leader); }
    void follow(Nothing /*leader*/) const { decide(Role::follower); }

    using Node::send;
    void send(Port port, const Fair::Offer& offer) const {
      if (port >= this->degree() || this->port(port).up || !is_tree(*this)) return Node::send(port, offer);
      owner_->tree_.held_for = port;
      owner_->tree_.held = offer;
    }

   private:
    void decide(Role role) const { this->report(Standing<Nothing>{.role = role, .settled = true}); }

    OneShot* owner_;
  };

  struct Tree {
    OnTree election;
    Port held_for = no_port;  ///< Only the last silent port can be offered to before its link is up.
    Fair::Offer held;
  };

  static bool is_tree(const auto& node) { return node.degree() == 0 || node.settings()[0] == ELECT_TREE; }

  static int opposite(int wiring) {
    return wiring == ELECT_TREE ? wiring : ELECT_EAST + (wiring - ELECT_EAST + 2) % 4;
  }

  union {
    Tree tree_;
    OnGrid grid_;
  };
  bool crossed_ = false;
};

}  // namespace elect::firmware
