// `steady` with one thing changed: a mistake, or the way in which its host calls it.
#pragma once

#include <memory>

#include "elect/algorithms/lasting/steady.hpp"
#include "elect/engine/election.hpp"
#include "elect/engine/erased.hpp"

namespace elect {

enum class Twist : std::uint8_t {
  none,

  // What real hosts do, and the simulator does not.
  greets_at_start,
  knows_empty_ports,
  renews_links,
  stalls,  ///< When it is asked to re-elect.

  // Mistakes.
  ignores_lost_link,
  spares_silent_neighbour,
  ignores_second_greeting,
  forgets_rank,
  rotates_silently,
  drops_leader_in_a_round,
  joins_done_wave,
  joins_after_finishing,
  ignores_members_epochs,
  reports_first_epoch,
  never_shaky,
  no_probation,
  always_sits_out_grace,
};

struct Twisted : Steady<> {
  struct Settings : Steady<>::Settings {
    Twist twist = Twist::none;
  };

  static constexpr Specification specification() { return steady_promise<Twisted>; }

  static bool is(auto& node, Twist twist) { return node.settings().twist == twist; }

  Rule on_start(auto& node) {
    std::vector<Port> linked;
    for (Port port = 0; port < node.degree() && is(node, Twist::greets_at_start); ++port) {
      if (std::exchange(node.port(port), {}).is_up()) linked.push_back(port);
    }
    const Rule rule = Steady::on_start(node);
    for (const Port port : linked) Steady::on_link(node, port, true);
    for (Port port = 0; port < node.degree() && is(node, Twist::knows_empty_ports); ++port)
      on_empty(node, port);
    return rule;
  }

  Rule on_link(auto& node, Port port, bool up) {
    if (is(node, Twist::renews_links)) return up ? on_link_renewed(node, port) : Rule{"is not told"};
    PortState& link = node.port(port);
    const bool spares = is(node, Twist::ignores_lost_link) ||
                        (is(node, Twist::spares_silent_neighbour) && link.tie == Tie::unknown);
    if (!up && spares) {
      awaited -= link.is_awaited() && link.is_open() ? 1 : 0;
      link.tie = Tie::peer;
    }
    if (!up && is(node, Twist::never_shaky)) link.losses = 0;
    const Rule rule = around(node, [&] { return Steady::on_link(node, port, up); });
    if (is(node, Twist::knows_empty_ports)) on_empty(node, port);
    return rule;
  }

  Rule on_message(auto& node, Port in, Advert advert) {
    if (is_stale(advert)) return {"drops it"};
    const bool greater = advert.end >= End::open && wave < advert.wave;
    if (is(node, Twist::ignores_second_greeting) && advert.end == End::greeted && node.port(in).is_open())
      return {"knows that already"};
    if (is(node, Twist::joins_done_wave) && greater) advert.stage = Stage::spreading;
    if (is(node, Twist::joins_after_finishing) && greater && node.port(in).is_open()) stage = Stage::done;
    if (is(node, Twist::ignores_members_epochs) && advert.stage == Stage::done) advert.epoch = 0;
    if (is(node, Twist::always_sits_out_grace)) advert.seasoned = false;
    return around(node, [&] { return Steady::on_message(node, in, advert); });
  }

  Rule on_rotate(auto& node) {
    if (!is(node, Twist::rotates_silently)) return Steady::on_rotate(node);
    on_probation = role == Role::leader;
    return Steady::on_reelect(node);
  }

  Rule on_reelect(auto& node) { return is(node, Twist::stalls) ? on_stall(node) : Steady::on_reelect(node); }

  Rule around(auto& node, auto handler) {
    if (is(node, Twist::forgets_rank)) on_probation = role == Role::leader;
    const Rule rule = handler();
    if (is(node, Twist::reports_first_epoch) && role == Role::follower)
      node.report(Standing{role, true, members, 1, leader});
    if (is(node, Twist::no_probation)) on_probation = false;
    if (is(node, Twist::drops_leader_in_a_round) && role == Role::follower && !is_finished()) {
      role = Role::undecided;
      node.step_down();
    }
    return rule;
  }
};

template <class Protocol>
Election with_protocol(Election election, const typename Protocol::Settings& settings = {}) {
  election.plan.make_protocol = [=] { return std::make_shared<const Erased<Protocol>>(settings); };
  return election;
}

/// Without a twist, the election keeps the catalogue's own protocol.
inline Election twisted(const Election& election, Twist twist) {
  return twist == Twist::none ? election : with_protocol<Twisted>(election, {{}, twist});
}

}  // namespace elect
