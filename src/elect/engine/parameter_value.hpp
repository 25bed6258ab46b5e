#pragma once

#include <cstdint>
#include <limits>
#include <string>

namespace elect {

/// A protocol's parameter, without its type.
struct ParameterValue {
  enum class Type : std::uint8_t { flag, whole, real };

  std::string name;
  Type type = Type::real;
  double value = 0;
  std::string help;
  double least = std::numeric_limits<double>::lowest(), most = std::numeric_limits<double>::max();

  /// As in JSON.
  std::string value_text() const;
};

}  // namespace elect
