#include "elect/catalog/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "elect/support/error.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

void require_fit(const ParameterValue& parameter, const ParamOption& given) {
  const auto refuse = [&](std::string_view wanted) {
    throw InputError("--param {}: {} must be {}", given.text(), parameter.name, wanted);
  };
  const double value = given.value();
  if (parameter.type == ParameterValue::Type::flag && value != 0 && value != 1) refuse("true or false");
  if (parameter.type == ParameterValue::Type::whole &&
      (value != std::floor(value) || std::abs(value) >= 0x1p53))
    refuse("a whole number below 2^53");
  if (value < parameter.least) refuse(fmt::format("at least {}", parameter.least));
  if (value > parameter.most) refuse(fmt::format("at most {}", parameter.most));
}

}  // namespace

std::vector<ParameterValue> set_parameters(std::string_view algorithm, std::vector<ParameterValue> declared,
                                           std::span<const ParamOption> given) {
  for (const ParamOption& option : given) {
    const auto parameter = std::ranges::find(declared, option.name(), &ParameterValue::name);
    if (parameter == declared.end()) {
      std::vector<std::string_view> names;
      for (const ParameterValue& known : declared) names.push_back(known.name);
      throw InputError("--param: {} has no parameter '{}'; it has {}", algorithm, excerpt(option.name()),
                       names.empty() ? "none" : fmt::to_string(fmt::join(names, ", ")));
    }
    if (std::ranges::count(given, option.name(), &ParamOption::name) > 1)
      throw InputError("--param sets {} twice", option.name());
    require_fit(*parameter, option);
    parameter->value = option.value();
  }
  return declared;
}

}  // namespace elect
