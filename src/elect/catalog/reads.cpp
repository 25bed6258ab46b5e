#include "elect/catalog/reads.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "elect/catalog/parameters.hpp"
#include "elect/support/error.hpp"

namespace elect {
namespace {

/// Calls `visit(what, name, given, field)` for each option that some algorithms ignore.
void for_each_optional(auto& options, const auto& visit) {
  visit(&Reads::traversal, "--traversal", options.traversal.kind().has_value(), options.traversal);
  visit(&Reads::identities, "--ids", !options.ids.is_random(), options.ids);
  visit(&Reads::as_printed, "--as-printed", options.as_printed, options.as_printed);
  visit(&Reads::rate, "--rate", !options.rate.is_fair(), options.rate);
  visit(&Reads::weights, "--weights", !options.weights.empty(), options.weights);
  visit(&Reads::link_weights, "--link-weights", !options.link_weights.empty(), options.link_weights);
}

std::string_view lack_of(bool Reads::* what) {
  if (what == &Reads::traversal) return "no token traverses the network";
  if (what == &Reads::identities) return "no node reads its identity";
  if (what == &Reads::as_printed) return "there are no repairs of ours to turn off";
  if (what == &Reads::weights) return "no node reads its weight";
  if (what == &Reads::link_weights) return "no node reads its links' weights";
  return what == &Reads::rate ? "no leaf dies at a rate" : "no node draws a lifetime";
}

}  // namespace

void refuse_ignored(std::span<const Algorithm* const> algorithms, bool Reads::* what,
                    std::string_view words) {
  std::vector<std::string_view> names;
  for (const Algorithm* algorithm : algorithms) {
    if (algorithm->reads.*what) return;
    names.push_back(algorithm->name);
  }
  const bool is_about_chances = what == &Reads::rate || what == &Reads::weights;
  throw InputError("{} has no effect on {}, where {}; leave it out{}", words, fmt::join(names, " or "),
                   lack_of(what), is_about_chances ? ", or use fair" : "");
}

void refuse_ignored(std::span<const Algorithm* const> algorithms, const ElectionOptions& options) {
  for_each_optional(options, [&](auto what, std::string_view name, bool given, const auto& /*field*/) {
    if (given) refuse_ignored(algorithms, what, name);
  });
  for (const ParamOption& given : options.params) {
    const auto declares = [&](const Algorithm* algorithm) {
      return std::ranges::count(algorithm->parameters, given.name(), &ParameterValue::name) != 0;
    };
    if (std::ranges::none_of(algorithms, declares))
      set_parameters(algorithms[0]->name, algorithms[0]->parameters, {&given, 1});
  }
}

ElectionOptions without_ignored(const Algorithm& algorithm, ElectionOptions options) {
  for_each_optional(options,
                    [&]<class Field>(auto what, std::string_view /*name*/, bool /*given*/, Field& field) {
                      if (!(algorithm.reads.*what)) field = Field();
                    });
  std::erase_if(options.params, [&](const ParamOption& given) {
    return std::ranges::count(algorithm.parameters, given.name(), &ParameterValue::name) == 0;
  });
  return options;
}

}  // namespace elect
