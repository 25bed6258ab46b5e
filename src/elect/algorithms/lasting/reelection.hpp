#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "elect/algorithms/general/token_tree.hpp"
#include "elect/algorithms/general/traversals/depth_first.hpp"
#include "elect/algorithms/lasting/epoch_node.hpp"
#include "elect/compose/on_spanning_tree.hpp"

namespace elect {

inline constexpr const char* shared_identity = "another node has this node's identity";

/// Keeps one leader in each connected part of a network that changes (our addition).
///
/// Every change raises the epoch, and each epoch holds one fair election on KKM's spanning tree.
/// docs/faults.md has the promise, and what the links owe in return.
///
/// With a `TokenId` of another type, KKM's tokens carry `node.token_identity()`. Only those must then be
/// distinct, and `Id` merely names the leader.
template <class Id = Identity, class TokenId = Id>
struct Reelection {
  static constexpr bool has_token_identity = !std::is_same_v<Id, TokenId>;
  using Tree = TokenTree<DepthFirstTraversal, TokenId>;
  using Election = OnSpanningTree<Tree, Fair, 0>;  // On FIFO links no offer overtakes the tree notice.
  using Annex = InEpoch<typename Tree::Builder::Annex>;
  using Chase = InEpoch<typename Tree::Builder::Chase>;
  using Built = InEpoch<typename Tree::Built>;

  struct Up {
    static constexpr const char* name = "link up";
    EpochNumber epoch = 0;
    ELECT_FIELDS(epoch)
  };

  struct NewEpoch {
    static constexpr const char* name = "new epoch";
    EpochNumber epoch = 0;
    ELECT_FIELDS(epoch)
  };

  struct Result {
    static constexpr const char* name = "announcement";
    EpochNumber epoch = 0;
    Id winner{};
    std::uint32_t members = 0;
    bool vacant = false;  ///< The winner may not lead, so nobody does.
    ELECT_FIELDS(epoch, winner, members, vacant)
  };

  struct Settings {
    std::uint32_t min_members = 1;  ///< A smaller part has no leader.
  };

  static constexpr Assumptions assumes{
      .identities = true, .fifo = true, .start = Start::everyone, .announce = false, .sessions = true};
  static constexpr bool wraps_election = true;
  using Message = Messages<Up, NewEpoch, Annex, Chase, Built, CountedOffer, Result>;
  using PortState = EpochPort;

  Election election;
  EpochNumber epoch = 0;
  std::uint32_t reign = 0;  ///< While it leads: the members at its last win.
  bool settled = false;
  bool resigning = false;
  bool newcomer = false;  ///< Set it before `on_start`, and the node keeps a win to itself until `on_ready`.
  bool holds_win = false;
  ELECT_FIELDS(election, epoch, reign, settled, resigning, newcomer, holds_win)

  /// All ports are down at first.
  Rule on_start(auto& node) {
    node.report(Standing<Id>{.epoch = 1});
    return restart(node, 1, {"begins epoch 1"});
  }

  /// Before `on_start`, and only where all nodes begin together: a link that needs no greeting.
  static void begin_linked(auto& node, Port port) { node.port(port).up = true; }

  Rule on_link(auto& node, Port port, bool up) {
    if (node.port(port).up == up) return {"knows that already"};
    node.port(port).up = up;
    if (!up) return restart(node, epoch + 1, {"begins a new epoch"});
    // The answer will be a higher epoch, so an election in this one would be wasted.
    enter(node, epoch + 1);
    node.send(port, Up{epoch});
    return {"greets its new neighbour"};
  }

  /// The link lost data and is back. No election comes between its down and its up: if the link is a
  /// bridge, that would give the far side a leader of its own.
  Rule on_link_renewed(auto& node, Port port) {
    node.port(port).up = false;
    return on_link(node, port, true);
  }

  // Without this, two lone leaders that see their link at different times would both lead for ever.
  Rule on_message(auto& node, Port in, const Up& up) {
    if (!node.port(in).up) return {"that link is down, drops it"};
    return restart(node, std::max(epoch, up.epoch) + 1, {"begins an epoch above both"});
  }

  Rule on_message(auto& node, Port in, const auto& message) {
    if (is_stale(message)) return {"out of date, drops it"};
    if (!node.port(in).up) return {"that link is down, drops it"};
    if (message.epoch > epoch) {
      enter(node, message.epoch);
      tell_neighbours(node, in);
    }
    return handle(node, in, message);
  }

  Rule on_reelect(auto& node) { return restart(node, epoch + 1, {"begins a new epoch"}); }

  /// The leader gives everyone, itself included, a fair chance.
  Rule on_rotate(auto& node) {
    if (reign == 0) return {"does not lead"};
    reign = 0;
    settled = false;
    node.report(Standing<Id>{.epoch = epoch + 1});
    return restart(node, epoch + 1, {"steps down, and begins a new epoch"});
  }

  /// The same, but it wins again only if nobody else can.
  Rule on_resign(auto& node) {
    resigning = resigning || reign != 0;
    return on_rotate(node);
  }

  Rule on_ready(auto& node) {
    newcomer = false;
    if (!holds_win) return {"may lead from now on"};
    win(node);
    return {"announces its win"};
  }

  bool is_stale(const Up& /*up*/) const { return false; }
  bool is_stale(const NewEpoch& notice) const { return notice.epoch <= epoch; }
  bool is_stale(const auto& message) const {
    return message.epoch < epoch || (message.epoch == epoch && (settled || is_behind(message)));
  }

  Look look(auto& node) const {
    const auto inner = within(node);
    Look hints = settled ? Look{} : election.look(inner);
    hints.badge = {"epoch", static_cast<double>(epoch)};
    hints.knows_tree = false;
    return hints;
  }

 private:
  template <class, class>
  friend class EpochNode;

  // A sitting leader outranks all others by its members. A plain flag would not do: a node that
  // boots leads itself for a moment.
  std::uint32_t rank(const auto& node) const { return node.weight() == 0 ? 1 : resigning ? 2 : 3 + reign; }

  template <class Node>
  auto within(const Node& node) {
    return EpochNode<Node, Reelection>(node, *this);
  }

  template <class Node>
  auto within(const Node& node) const {
    return EpochNode<Node, const Reelection>(node, *this);
  }

  bool is_behind(const Annex& token) const { return election.electing || election.is_stale(token.election); }
  bool is_behind(const Chase& token) const { return election.electing || election.is_stale(token.election); }
  bool is_behind(const Built& /*notice*/) const { return election.electing; }
  bool is_behind(const auto& /*offer_or_result*/) const { return false; }

  void enter(auto& node, EpochNumber next) {
    epoch = next;
    election = {};
    holds_win = false;
    for (Port port = 0; port < node.degree(); ++port) node.port(port) = {.up = node.port(port).up};
    if (!settled) return;
    settled = false;
    node.report(reign == 0 ? Standing<Id>{.epoch = epoch}
                           : Standing<Id>{.role = Role::leader, .epoch = epoch, .leader = node.identity()});
  }

  void tell_neighbours(auto& node, Port except) {
    for (Port port = 0; port < node.degree(); ++port) {
      if (port != except && node.port(port).up) node.send(port, NewEpoch{epoch});
    }
  }

  Rule restart(auto& node, EpochNumber next, Rule rule) {
    enter(node, next);
    tell_neighbours(node, no_port);
    auto inner = within(node);
    election.on_start(inner);
    return rule;
  }

  Rule handle(auto& /*node*/, Port /*in*/, const NewEpoch& /*notice*/) { return {"joins that epoch"}; }

  Rule handle(auto& node, Port in, const auto& message) {
    auto inner = within(node);
    // After a reboot that nobody noticed, messages come that were meant for its former self.
    if (!fits(inner, in, message)) return {"it fits no state here, drops it"};
    if constexpr (requires { message.nodes; }) {
      if (node.port(in).nodes_behind != 0) return {"has an offer from there, drops it"};
      node.port(in).nodes_behind = message.nodes;
    }
    if constexpr (requires { message.election; }) {
      return election.on_message(inner, in, message.election);
    } else {
      return learn(node, in, message);
    }
  }

  bool fits(auto& /*inner*/, Port /*in*/, const KindOf<Messages<Annex, Chase>> auto& /*token*/) const {
    return true;
  }
  bool fits(auto& /*inner*/, Port in, const Built& /*notice*/) const {
    return in == election.tree.kkm.trail.visit.parent;
  }
  bool fits(auto& inner, Port in, const auto& /*offer_or_result*/) const {
    return election.electing && election.tree.contains(inner, in);
  }

  void win(const auto& node) {
    holds_win = newcomer;
    if (holds_win) return;
    const std::uint32_t members = count_nodes(node);
    const bool vacant = node.weight() == 0 || members < node.settings().min_members;
    settle(node, no_port, {epoch, node.identity(), members, vacant});
  }

  Rule learn(auto& node, Port in, const Result& result) {
    if (result.winner == node.identity()) node.fail(shared_identity);
    newcomer = newcomer && result.vacant;  // It has found a leader, so there is nobody to wait for.
    settle(node, in, result);
    return {result.vacant ? "learns that nobody may lead" : "learns the result"};
  }

  void settle(const auto& node, Port in, const Result& result) {
    const Role role = result.vacant ? Role::undecided : in == no_port ? Role::leader : Role::follower;
    reign = role == Role::leader ? result.members : 0;
    settled = true;
    resigning = false;
    const auto inner = within(node);
    for (Port port = 0; port < node.degree(); ++port) {
      if (port != in && election.tree.contains(inner, port)) node.announce(port, result);
    }
    node.report(Standing<Id>{role, true, result.members, epoch, result.vacant ? Id{} : result.winner});
  }
};

}  // namespace elect
