// Values as bytes: the numbers of their field lists, little-endian and without padding.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include "elect/protocol/fields.hpp"

namespace elect::wire {

using Bytes = std::span<const std::uint8_t>;

template <class Value>
inline constexpr std::size_t size_of = [] {
  std::size_t size = 0;
  const Value value{};
  for_each_scalar(value, [&](auto scalar) { size += sizeof scalar; });
  return size;
}();

namespace detail {

template <std::size_t Size>
using Unsigned = std::tuple_element_t<std::countr_zero(Size),
                                      std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>>;

template <class Bits>
constexpr std::uint8_t* put_bits(std::uint8_t* out, Bits bits) {
  for (std::size_t i = 0; i < sizeof bits; ++i, bits = static_cast<Bits>(std::uint64_t{bits} >> 8))
    *out++ = static_cast<std::uint8_t>(bits);
  return out;
}

template <class Bits>
constexpr Bits get_bits(const std::uint8_t* in) {
  Bits bits = 0;
  for (std::size_t i = sizeof bits; i-- > 0;) bits = static_cast<Bits>(bits << 8 | in[i]);
  return bits;
}

template <class Number, class Bits>
constexpr bool is_valid(Bits bits) {
  if constexpr (std::is_floating_point_v<Number>) {
    static_assert(std::numeric_limits<Number>::is_iec559);
    constexpr auto exponent = std::bit_cast<Bits>(std::numeric_limits<Number>::infinity());
    return static_cast<Bits>(bits << 1) <= static_cast<Bits>(exponent << 1);
  } else {
    return !std::is_same_v<Number, bool> || bits <= 1;
  }
}

template <class Message>
struct Kinds;

template <class... Kind>
struct Kinds<std::variant<Kind...>> {
  static_assert(sizeof...(Kind) <= 256, "a message's kind must fit in one byte");
  static constexpr std::size_t max_size = 1 + std::max({size_of<Kind>...});

  template <class One>
  static constexpr auto index =
      static_cast<std::uint8_t>(std::variant<Kind...>(std::in_place_type<One>).index());
};

}  // namespace detail

/// Writes `size_of<Value>` bytes, and returns their end.
template <class Value>
constexpr std::uint8_t* put(std::uint8_t* out, const Value& value) {
  for_each_scalar(value, [&](auto scalar) {
    out = detail::put_bits(out, std::bit_cast<detail::Unsigned<sizeof scalar>>(scalar));
  });
  return out;
}

/// Takes a value off the front of `in`. Fails if bytes are missing, a bool is neither 0 nor 1, or a
/// real is not a number.
template <class Value>
[[nodiscard]] constexpr bool take(Bytes& in, Value& value) {
  if (in.size() < size_of<Value>) return false;
  const std::uint8_t* next = in.data();
  bool valid = true;
  for_each_scalar(value, [&]<class Number>(Number& scalar) {
    const auto bits = detail::get_bits<detail::Unsigned<sizeof(Number)>>(next);
    next += sizeof(Number);
    valid = valid && detail::is_valid<Number>(bits);
    if (valid) scalar = std::bit_cast<Number>(bits);
  });
  in = in.subspan(size_of<Value>);
  return valid;
}

/// The most bytes that `encode` writes for any kind of `Message`.
template <class Message>
inline constexpr std::size_t max_size = detail::Kinds<Message>::max_size;

/// Writes the kind's place in `Message`, then its fields, and returns their end.
template <class Message, Record Kind>
constexpr std::uint8_t* encode(std::uint8_t* out, const Kind& message) {
  *out = detail::Kinds<Message>::template index<Kind>;
  return put(out + 1, message);
}

template <class... Kinds>
constexpr std::uint8_t* encode(std::uint8_t* out, const std::variant<Kinds...>& message) {
  return std::visit([&](const auto& kind) { return encode<std::variant<Kinds...>>(out, kind); }, message);
}

namespace detail {

// Neither is inlined, so that while `use` runs the stack holds one message and nothing of the decoding.
template <class Kind>
[[gnu::noinline]] constexpr bool take_fields(const Bytes& bytes, Kind& message) {
  Bytes fields = bytes.subspan(1);
  return take(fields, message) && fields.empty();
}

template <class Kind>
[[gnu::noinline]] constexpr bool decode_as(const Bytes& bytes, auto& use) {
  Kind message{};
  if (!take_fields(bytes, message)) return false;
  use(std::as_const(message));
  return true;
}

template <class... Kind>
constexpr bool decode(std::type_identity<std::variant<Kind...>> /*message*/, const Bytes& bytes, auto& use) {
  using All = Kinds<std::variant<Kind...>>;
  return ((bytes[0] == All::template index<Kind> && decode_as<Kind>(bytes, use)) || ...);
}

}  // namespace detail

/// If `bytes` are exactly one valid message, calls `use` with it, as its own kind.
template <class Message>
[[nodiscard]] constexpr bool decode(const Bytes& bytes, auto&& use) {
  return !bytes.empty() && detail::decode(std::type_identity<Message>{}, bytes, use);
}

}  // namespace elect::wire
