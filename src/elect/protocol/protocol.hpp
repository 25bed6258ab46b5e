// What a protocol is; docs/protocols.md has the whole contract.
//
// A protocol is a plain struct that holds one node's state. Its handlers reach the world only
// through their `node` argument, a small handle that each runtime supplies.
#pragma once

#include <cstdint>
#include <type_traits>
#include <variant>

#include "elect/protocol/assumptions.hpp"
#include "elect/protocol/draw.hpp"
#include "elect/protocol/fields.hpp"
#include "elect/protocol/port.hpp"

namespace elect {

using Identity = std::uint32_t;

enum class Role : std::uint8_t { undecided, leader, follower };

/// The case that a handler took, worded to follow "node 3 gets chase from 2: ".
struct Rule {
  const char* text;
};

/// What a winner can tell about its election.
struct Victory {
  static constexpr double now = -1;

  double duration = now;     ///< For a protocol that keeps its own, logical time.
  Port last_port = no_port;  ///< Where the runner-up was.
  std::uint32_t steps = 0;   ///< A count of its own, such as hops, that the announcement carries.
};

/// A protocol may keep a few counts for each of its levels or rounds with `node.count(column, phase)`.
inline constexpr unsigned max_count_columns = 4;
inline constexpr unsigned max_count_phases = 64;

/// The kinds of message that a protocol sends. It has an `on_message` for each.
template <class... Kinds>
using Messages = std::variant<Kinds...>;

namespace detail {

template <class First, class Second>
struct Join;
template <class... First, class... Second>
struct Join<Messages<First...>, Messages<Second...>> {
  using type = Messages<First..., Second...>;
};

template <class Protocol>
struct PortStateOf : std::type_identity<Nothing> {};
template <class Protocol>
  requires requires { typename Protocol::PortState; }
struct PortStateOf<Protocol> : std::type_identity<typename Protocol::PortState> {};

template <class Protocol>
struct SettingsOf : std::type_identity<Nothing> {};
template <class Protocol>
  requires requires { typename Protocol::Settings; }
struct SettingsOf<Protocol> : std::type_identity<typename Protocol::Settings> {};

}  // namespace detail

template <class First, class Second>
using JoinedMessages = typename detail::Join<First, Second>::type;

template <class Kind, class Message>
concept KindOf = requires(Kind kind) { Message(std::in_place_type<Kind>, kind); };

/// What a node keeps for each port. The runtime owns the array.
template <class Protocol>
using PortStateOf = typename detail::PortStateOf<Protocol>::type;

/// Constants that all nodes of a run share.
template <class Protocol>
using SettingsOf = typename detail::SettingsOf<Protocol>::type;

/// Calls the handler for the message's kind.
template <class Protocol, class Node>
constexpr Rule deliver(Protocol& protocol, Node& node, Port in, const typename Protocol::Message& message) {
  return std::visit([&](const auto& kind) -> Rule { return protocol.on_message(node, in, kind); }, message);
}

/// Calls `on_timer`, which only a protocol that sets timers has.
template <class Protocol, class Node>
constexpr Rule ring_timer(Protocol& protocol, Node& node) {
  if constexpr (requires { protocol.on_timer(node); }) {
    return protocol.on_timer(node);
  } else {
    node.fail("it set a timer but has no on_timer handler");
    return {"has no handler"};
  }
}

/// A protocol may promise with `is_stale(message)` to ignore a message now and in every later state.
/// The checker then need not try its delivery at every moment.
constexpr bool declares_stale(const auto& protocol, const auto& message) {
  if constexpr (requires { protocol.is_stale(message); }) {
    return protocol.is_stale(message);
  } else {
    return false;
  }
}

/// For handlers that end with a win: `return lead(node, {"why"});`
constexpr Rule lead(auto& node, Rule rule) {
  node.lead();
  return rule;
}

/// A node whose `lead` goes to an enclosing protocol instead of the runtime.
template <class Node, class OnLead>
struct WhenLeading : Node {
  constexpr WhenLeading(const Node& node, OnLead on_lead) : Node(node), on_lead_(on_lead) {}
  constexpr void lead(const Victory& victory = {}) { on_lead_(victory); }

 private:
  OnLead on_lead_;
};

template <class Node, class OnLead>
constexpr WhenLeading<Node, OnLead> when_leading(const Node& node, OnLead on_lead) {
  return {node, on_lead};
}

}  // namespace elect
