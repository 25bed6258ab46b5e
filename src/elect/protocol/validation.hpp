// Turns a misuse of the protocol interface into one readable error.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "elect/protocol/protocol.hpp"

namespace elect {

// What only running can show.
inline constexpr const char* missing_port = "it used a port that it does not have";
inline constexpr const char* invalid_timer = "it set a timer to a negative or endless time";
inline constexpr const char* changed_role = "it both leads and follows";

constexpr bool is_valid_timer(double delay) { return delay >= 0 && delay < 1e100; }

template <class Protocol>
constexpr void require_identities() {
  static_assert(Protocol::assumes.identities, "a protocol that calls node.identity() must declare .identities = true in `assumes`");
}

template <class Protocol>
constexpr void require_directions() {
  static_assert(Protocol::assumes.network == NetworkClass::polyominoid,
                "a protocol that calls node.direction() must declare .network = NetworkClass::polyominoid in `assumes`");
}

template <class Protocol, class Kind>
constexpr typename Protocol::Message as_message(const Kind& kind) {
  using Message = typename Protocol::Message;
  static_assert(KindOf<Kind, Message>, "node.send() takes only the kinds listed in `using Message = Messages<...>`");
  if constexpr (KindOf<Kind, Message>) {
    return Message(std::in_place_type<Kind>, kind);
  } else {
    return {};
  }
}

namespace detail {

struct AnyValue {
  template <class Value>
  operator Value() const;
};

/// Whether the aggregate takes one initialiser more than there are indices.
template <class Value, std::size_t... Index>
constexpr bool has_more_members(std::index_sequence<Index...> /*listed*/) {
  return requires { Value{(static_cast<void>(Index), AnyValue{})..., AnyValue{}}; };
}

template <class Value>
constexpr bool is_plain_value() {
  if constexpr (Scalar<Value>) {
    return true;
  } else if constexpr (is_array<Value>) {
    return is_plain_value<typename Value::value_type>();
  } else if constexpr (!Record<Value> || !std::is_aggregate_v<Value>) {
    static_assert(Record<Value> && std::is_aggregate_v<Value>,
                  "a state, a message and each of their fields must be a number, an enum, a std::array, or a struct "
                  "with public members, no constructor and ELECT_FIELDS(...); pointers and containers cannot be checked or sent");
    return false;
  } else {
    using Fields = decltype(std::declval<Value&>().fields());
    constexpr auto indices = std::make_index_sequence<std::tuple_size_v<Fields>>();
    constexpr bool complete = !has_more_members<Value>(indices);
    static_assert(complete, "ELECT_FIELDS(...) must list every data member; `check` cannot see one that is left out");
    return complete && []<std::size_t... Index>(std::index_sequence<Index...>) {
      return (is_plain_value<std::remove_reference_t<std::tuple_element_t<Index, Fields>>>() && ...);
    }(indices);
  }
}

template <class Protocol, class Kind>
constexpr bool is_handled_kind() {
  constexpr bool named = requires { static_cast<const char*>(Kind::name); };
  static_assert(named, "each kind of message needs `static constexpr const char* name`");
  constexpr bool handled = requires(Protocol protocol, Nothing node, const Kind kind) {
    { protocol.on_message(node, Port{}, kind) } -> std::same_as<Rule>;
  };
  static_assert(handled, "each kind of message needs `Rule on_message(auto& node, Port in, const Kind& message)`");
  return named && handled && is_plain_value<Kind>();
}

template <class Protocol, class Message>
inline constexpr bool handles_all = false;
template <class Protocol, class... Kinds>
inline constexpr bool handles_all<Protocol, Messages<Kinds...>> = (is_handled_kind<Protocol, Kinds>() && ...);

}  // namespace detail

/// If this is false, a static assertion has said why.
template <class Protocol>
constexpr bool is_valid_protocol() {
  constexpr bool declares = requires { std::integral_constant<Start, static_cast<Assumptions>(Protocol::assumes).start>(); };
  static_assert(declares, "a protocol needs `static constexpr Assumptions assumes{...}`");
  constexpr bool starts = requires(Protocol protocol, Nothing node) { { protocol.on_start(node) } -> std::same_as<Rule>; };
  static_assert(starts, "a protocol needs `Rule on_start(auto& node)`");
  constexpr bool lists_messages = requires { std::variant_size<typename Protocol::Message>::value; };
  static_assert(lists_messages, "a protocol needs `using Message = Messages<FirstKind, SecondKind>`");
  if constexpr (lists_messages) {
    return declares && starts && detail::handles_all<Protocol, typename Protocol::Message> &&
           detail::is_plain_value<Protocol>() && detail::is_plain_value<PortStateOf<Protocol>>();
  } else {
    return false;
  }
}

}  // namespace elect
