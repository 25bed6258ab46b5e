#include "elect/engine/schema.hpp"

#include <fmt/format.h>

#include <cmath>

#include "elect/protocol/port.hpp"

namespace elect {

std::string Field::json(std::uint64_t value) const {
  switch (type) {
    case Type::flag:
      return value != 0 ? "true" : "false";
    case Type::signed_whole:
      return fmt::to_string(static_cast<std::int64_t>(value));
    case Type::unsigned_whole:
      return value == no_port ? "null" : fmt::to_string(value);
    case Type::real:
      break;
  }
  const auto real = std::bit_cast<double>(value);
  return std::isfinite(real) ? fmt::to_string(real) : fmt::format("\"{}\"", real);
}

std::string Field::brief(std::uint64_t value) const {
  if (type == Type::real) return fmt::format("{:.4g}", std::bit_cast<double>(value));
  return type == Type::unsigned_whole && value == no_port ? "none" : json(value);
}

ShownFields show(const Schema& schema, const Values& values) {
  ShownFields shown;
  for (std::size_t i = 0; i < schema.size(); ++i)
    shown.push_back({schema[i].name, schema[i].json(values[i]), schema[i].brief(values[i])});
  return shown;
}

std::string member_path(const std::string& path, std::string_view member) {
  if (member == "election") return path;
  return path.empty() ? std::string(member) : fmt::format("{}.{}", path, member);
}

}  // namespace elect
