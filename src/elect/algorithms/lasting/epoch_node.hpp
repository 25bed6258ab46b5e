// How an election that knows nothing of change runs inside one epoch.
#pragma once

#include <cstdint>

#include "elect/algorithms/fair/fair.hpp"
#include "elect/algorithms/general/traversals/visit.hpp"
#include "elect/protocol/node.hpp"

namespace elect {

template <class Kind>
struct InEpoch {
  static constexpr const char* name = Kind::name;
  static constexpr bool wraps_election = true;
  EpochNumber epoch = 0;
  Kind election;
  ELECT_FIELDS(epoch, election)
};

/// An offer that also counts the nodes behind it.
struct CountedOffer {
  static constexpr const char* name = Fair::Offer::name;
  static constexpr bool wraps_election = true;
  EpochNumber epoch = 0;
  Fair::Offer election;
  std::uint32_t nodes = 0;
  ELECT_FIELDS(epoch, election, nodes)
};

struct EpochPort {
  std::uint32_t nodes_behind = 0;  ///< 0 until the port has offered in this epoch.
  PortMarks marks{};
  bool up = false;
  ELECT_FIELDS(nodes_behind, marks, up)
};

/// This node, and those behind the ports that have offered.
std::uint32_t count_nodes(const auto& node, Port except = no_port) {
  std::uint32_t nodes = 1;
  for (Port port = 0; port < node.degree(); ++port)
    nodes += port != except ? node.port(port).nodes_behind : 0;
  return nodes;
}

/// The node that the election of `Owner`'s current epoch sees.
template <class Node, class Owner>
class EpochNode : public Node {
 public:
  /// Constants, so that firmware holds no code for the alternatives.
  struct Settings {
    static constexpr bool as_printed = false;
    static constexpr double rate_exponent = 1;
  };

  EpochNode(const Node& node, Owner& owner) : Node(node), owner_(&owner) {}

  static Settings settings() { return {}; }
  static void count(unsigned /*column*/, unsigned /*phase*/) {}
  PortMarks& port(Port port) const { return outer().port(port).marks; }
  bool is_up(Port port) const { return outer().port(port).up; }
  auto weight() const { return owner_->resigning ? 0 : outer().weight(); }
  std::uint32_t rank() const { return owner_->rank(outer()); }
  void lead(const Victory& /*victory*/ = {}) const { owner_->win(outer()); }

  decltype(auto) identity() const {
    if constexpr (Owner::has_token_identity) {
      return outer().token_identity();
    } else {
      return outer().identity();
    }
  }

  std::uint32_t random(Draw draw) const {
    draw.index += static_cast<std::uint32_t>(owner_->epoch) * draws_per_epoch;
    return outer().random(draw);
  }

  template <class Kind>
  void send(Port port, const Kind& message) const {
    outer().send(port, InEpoch<Kind>{owner_->epoch, message});
  }

  void send(Port port, const Fair::Offer& offer) const {
    outer().send(port, CountedOffer{owner_->epoch, offer, count_nodes(outer(), port)});
  }

 private:
  static constexpr std::uint32_t draws_per_epoch = 1024;

  const Node& outer() const { return *this; }

  Owner* owner_;
};

}  // namespace elect
