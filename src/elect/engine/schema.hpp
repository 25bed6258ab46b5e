#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "elect/protocol/fields.hpp"
#include "elect/support/text.hpp"

namespace elect {

/// One number in a state or message, named by its path: "trail.visit.parent".
struct Field {
  enum class Type : std::uint8_t { flag, signed_whole, unsigned_whole, real };

  std::string name;
  Type type;

  /// A value as JSON. `no_port`, and any other 32 bits of ones, is null.
  std::string json(std::uint64_t value) const;

  /// The same for people.
  std::string brief(std::uint64_t value) const;
};

using Schema = std::vector<Field>;

/// The numbers of a value in the order of its schema, each widened to 64 bits. Unlike its memory,
/// they have no padding, so equal values give equal lists.
using Values = std::vector<std::uint64_t>;

/// A field and its value, as JSON and for people.
struct ShownField {
  std::string name, json, brief;
};

using ShownFields = std::vector<ShownField>;

ShownFields show(const Schema& schema, const Values& values);

void append_values(const auto& value, Values& values) {
  for_each_scalar(value, [&]<class Number>(Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
      values.push_back(std::bit_cast<std::uint64_t>(static_cast<double>(number)));
    } else {
      values.push_back(static_cast<std::uint64_t>(number));
    }
  });
}

/// The path of a member. A wrapper calls the protocol inside it `election`, and that stays unsaid.
std::string member_path(const std::string& path, std::string_view member);

template <class Value>
void append_fields(const std::string& path, Schema& schema) {
  using Type = Field::Type;
  if constexpr (Scalar<Value>) {
    schema.push_back({path, std::is_same_v<Value, bool>       ? Type::flag
                            : std::is_floating_point_v<Value> ? Type::real
                            : std::is_unsigned_v<Value>       ? Type::unsigned_whole
                                                              : Type::signed_whole});
  } else if constexpr (is_array<Value>) {
    for (std::size_t i = 0; i < std::tuple_size_v<Value>; ++i) {
      append_fields<typename Value::value_type>(member_path(path, std::to_string(i)), schema);
    }
  } else {
    const auto names = split(Value::field_names, ',');
    auto name = names.begin();
    Value value{};
    std::apply([&]<class... Members>(
                   Members&...) { (append_fields<Members>(member_path(path, *name++), schema), ...); },
               value.fields());
  }
}

template <class Value>
Schema schema_of() {
  Schema schema;
  append_fields<Value>("", schema);
  return schema;
}

}  // namespace elect
