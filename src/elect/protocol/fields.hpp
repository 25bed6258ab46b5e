#pragma once

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

/// Lists all data members of a state or message, once. Everything that stores, sends or shows the
/// value works from this list.
#define ELECT_FIELDS(...)                                   \
  static constexpr const char* field_names = #__VA_ARGS__;  \
  constexpr auto fields() { return std::tie(__VA_ARGS__); } \
  constexpr auto fields() const { return std::tie(__VA_ARGS__); }

/// Lists the members of a protocol that keep their values through a reboot.
#define ELECT_DURABLE(...) \
  constexpr auto durable() { return std::tie(__VA_ARGS__); }

namespace elect {

/// Stands in for a part that a protocol does not need.
struct Nothing {
  ELECT_FIELDS()
};

template <class Value>
concept Scalar = (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) && sizeof(Value) <= 8;

template <class Value>
concept Record = requires(const Value& value) { value.fields(); };

template <class Value>
inline constexpr bool is_array = false;
template <class Element, std::size_t Size>
inline constexpr bool is_array<std::array<Element, Size>> = true;

/// Visits every number in a value, in the order of the field lists.
template <class Value>
constexpr void for_each_scalar(Value& value, auto&& visit) {
  using Plain = std::remove_const_t<Value>;
  if constexpr (Scalar<Plain>) {
    visit(value);
  } else if constexpr (is_array<Plain>) {
    for (auto& element : value) for_each_scalar(element, visit);
  } else {
    std::apply([&](auto&... fields) { (for_each_scalar(fields, visit), ...); }, value.fields());
  }
}

}  // namespace elect
