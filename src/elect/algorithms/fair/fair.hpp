#pragma once

#include "elect/algorithms/fair/lifetime.hpp"
#include "elect/compose/port_set.hpp"
#include "elect/protocol/look.hpp"

namespace elect {

/// El Hibaoui, Robson, Saheb-Djahromi and Zemmari's leaf removal, in logical time (our addition).
///
/// Nobody sleeps: a node works out when it would die towards a neighbour, and says so at once.
/// Draws belong to ports, so under every schedule the winner is that of FairTimed without delay.
struct Fair {
  struct Offer {
    static constexpr const char* name = "offer";
    DeathTime death;
    double weight = 0;
    ELECT_FIELDS(death, weight)
  };

  static constexpr Assumptions assumes{.network = NetworkClass::tree, .start = Start::everyone};
  using Message = Messages<Offer>;
  using Settings = elect::Settings;

  PortSet silent;  ///< The tree ports that have not offered.
  Port latest_port = no_port;
  Offer latest;  ///< The latest time offered, with that port's weight.
  Offer others;  ///< The latest time and the total weight of the other ports. Never subtract: it rounds.
  DeathTime mine;
  ELECT_FIELDS(silent, latest_port, latest, others, mine)

  Rule on_start(auto& node) { return begin(node, PortSet::all(node.degree())); }

  Rule begin(auto& node, PortSet tree_ports) {
    silent = tree_ports;
    if (silent.size == 0) return win(node, {"is alone, leads"});
    if (silent.size > 1) return {"waits for offers"};
    offer(node, silent.only_member(), {});
    return {"is a leaf, offers its time"};
  }

  Rule on_message(auto& node, Port in, const Offer& theirs) {
    silent.remove(in);
    record(in, theirs);
    if (silent.size > 1) return {"waits for more offers"};
    if (silent.size == 1) {
      offer(node, silent.only_member(), {latest.death, latest.weight + others.weight});
      return {"becomes a leaf, offers its time"};
    }
    if (theirs.death >= mine) return lose(node, theirs.death, {"would die first, is out"});
    if (in == latest_port) return win(node, {"outlives its last neighbour, leads"});
    offer(node, latest_port, others);
    if (latest.death >= mine) return lose(node, latest.death, {"answers its latest neighbour, and is out"});
    return win(node, {"outlives its latest neighbour, leads"});
  }

  Look look(auto& node) const {
    const double weight = node.weight() + latest.weight + others.weight;
    if (silent.size == 0 && latest.death < mine) return {.badge = {"weight", weight}};
    if (silent.size > 1 || node.degree() == 0) return {.badge = {"weight", weight}};
    // It is a leaf by now, and its weight is what it has offered.
    return {.badge = {"weight", silent.size == 1 ? weight : weight - latest.weight},
            .arrow = {"hands its weight to", silent.size == 1 ? silent.only_member() : latest_port},
            .faded = "out, unless that neighbour would die first"};
  }

 private:
  void record(Port in, const Offer& theirs) {
    Offer earlier = theirs;
    if (theirs.death >= latest.death) {
      earlier = latest;
      latest = theirs;
      latest_port = in;
    }
    if (earlier.death > others.death) others.death = earlier.death;
    others.weight += earlier.weight;
  }

  /// `behind` sums up all the other ports.
  void offer(auto& node, Port port, const Offer& behind) {
    mine = draw_death(node, Purpose::lifetime, port, behind.weight, behind.death);
    node.send(port, Offer{mine, behind.weight + node.weight()});
  }

  Rule win(auto& node, Rule rule) {
    node.lead({.duration = latest.death.time, .last_port = latest_port});
    return rule;
  }

  Rule lose(auto& node, const DeathTime& rival, Rule rule) {
    if (rival == mine) node.fail(equal_draws);
    return rule;
  }
};

}  // namespace elect
