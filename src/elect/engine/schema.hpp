#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "elect/protocol/protocol.hpp"
#include "elect/support/text.hpp"

namespace elect {

/// One number in a state or message, named by its path: "trail.visit.parent".
struct Field {
  enum class Type : std::uint8_t { flag, signed_whole, unsigned_whole, real };

  std::string name;
  Type type;
  bool optional = false;  ///< It begins as `no_port`, so that value stands for none.
  unsigned wrappers = 0;  ///< How many hold the struct that declares it.

  /// A value as JSON.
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

std::string member_path(const std::string& path, std::string_view member);

/// A wrapper's fields stand beside those of the protocol inside it. Where two share a name, the wrapper's
/// gives way, and is called "wrapper.NAME".
void rename_clashes(Schema& schema);

template <class Value>
void append_fields(const Value& initial, const std::string& path, unsigned wrappers, Schema& schema) {
  using Type = Field::Type;
  if constexpr (Scalar<Value>) {
    Field& field = schema.emplace_back(Field{path,
                                             std::is_same_v<Value, bool>       ? Type::flag
                                             : std::is_floating_point_v<Value> ? Type::real
                                             : std::is_unsigned_v<Value>       ? Type::unsigned_whole
                                                                               : Type::signed_whole,
                                             false, wrappers});
    if constexpr (std::is_same_v<Value, Port>) field.optional = initial == no_port;
  } else if constexpr (is_array<Value>) {
    for (std::size_t i = 0; i < initial.size(); ++i)
      append_fields(initial[i], member_path(path, std::to_string(i)), wrappers, schema);
  } else {
    const auto names = split(Value::field_names, ',');
    auto next = names.begin();
    const auto append_member = [&](const auto& member) {
      const std::string_view name = *next++;
      const bool wrapped = Wrapper<Value> && name == "election";
      append_fields(member, wrapped ? path : member_path(path, name), wrappers + (wrapped ? 1 : 0), schema);
    };
    std::apply([&](const auto&... members) { (append_member(members), ...); }, initial.fields());
  }
}

template <class Value>
Schema schema_of() {
  Schema schema;
  append_fields(Value{}, "", 0, schema);
  rename_clashes(schema);
  return schema;
}

}  // namespace elect
