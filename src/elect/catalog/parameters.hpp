// A protocol's parameters, without their types.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "elect/catalog/options.hpp"
#include "elect/engine/parameter_value.hpp"
#include "elect/protocol/fields.hpp"
#include "elect/protocol/parameter.hpp"
#include "elect/support/text.hpp"

namespace elect {

/// Calls `visit(name, parameter)` for each that the settings list.
template <class Settings>
void for_each_parameter(Settings& settings, const auto& visit) {
  if constexpr (Record<Settings>) {
    const auto names = split(Settings::field_names, ',');
    auto name = names.begin();
    const auto visit_member = [&](auto& member) {
      if constexpr (requires { member.least; }) visit(*name, member);
      ++name;
    };
    std::apply([&](auto&... members) { (visit_member(members), ...); }, settings.fields());
  }
}

/// With their defaults.
template <class Settings>
std::vector<ParameterValue> parameters_of() {
  using Type = ParameterValue::Type;
  std::vector<ParameterValue> parameters;
  Settings settings{};
  for_each_parameter(settings, [&]<class Value>(std::string_view name, const Parameter<Value>& parameter) {
    parameters.push_back({.name = std::string(name),
                          .type = std::is_same_v<Value, bool> ? Type::flag
                                  : std::is_integral_v<Value> ? Type::whole
                                                              : Type::real,
                          .value = static_cast<double>(parameter.value),
                          .help = parameter.help,
                          .least = static_cast<double>(parameter.least),
                          .most = static_cast<double>(parameter.most)});
  });
  return parameters;
}

/// The settings with the values of `parameters_of<Settings>()` that a request holds.
template <class Settings>
Settings with_parameters(std::span<const ParameterValue> parameters, Settings settings = {}) {
  for_each_parameter(settings, [&]<class Value>(std::string_view name, Parameter<Value>& parameter) {
    const auto given = std::ranges::find(parameters, name, &ParameterValue::name);
    if (given != parameters.end()) parameter.value = static_cast<Value>(given->value);
  });
  return settings;
}

/// Throws an InputError for a name that is not declared or is given twice, and for a value that does not fit.
std::vector<ParameterValue> set_parameters(std::string_view algorithm, std::vector<ParameterValue> declared,
                                           std::span<const ParamOption> given);

}  // namespace elect
