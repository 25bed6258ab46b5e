#include <fmt/format.h>

#include <algorithm>

#include "elect/report/exact.hpp"
#include "elect/report/table.hpp"
#include "elect/support/printable.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

std::string if_short(const Fraction& fraction) {
  return fraction.text.size() <= 40 ? fraction.text : "see --json";
}

/// Every node of a small network; of a large one, the extremes.
std::string winners(const Network& network, const std::vector<Fraction>& chances) {
  Table table("lrr");
  table.add({"leader", "probability", "exactly"});
  const auto add = [&](std::string who, const Fraction& chance) {
    table.add({std::move(who), rounded(chance.value), if_short(chance)});
  };
  if (chances.size() <= 16) {
    for (NodeIndex node = 0; node < chances.size(); ++node) add(network.describe(node), chances[node]);
  } else if (std::ranges::count(chances, chances[0].text, &Fraction::text) == std::ssize(chances)) {
    add("each node", chances[0]);
  } else {
    const auto [least, most] = std::ranges::minmax_element(chances, {}, &Fraction::value);
    add(network.describe(most - chances.begin()) + ", most likely", *most);
    add(network.describe(least - chances.begin()) + ", least likely", *least);
  }
  return table.text();
}

std::string durations(const ExactResult& result) {
  Table table("lrr");
  table.add({"duration", "lifetimes", result.solution ? "exactly" : ""});
  if (const auto& solution = result.solution) {
    table.add({"mean", rounded(solution->mean_duration.value), if_short(solution->mean_duration)});
  } else {
    table.add({"mean", rounded(result.law->mean)});
  }
  if (result.law) {
    table.add({"variance", rounded(result.law->variance)});
    for (const auto& [probability, duration] : result.law->quantiles)
      table.add({fmt::format("{:.15g}% end within", 100 * probability), rounded(duration)});
  }
  return table.text();
}

}  // namespace

std::string exact_text(std::string_view source, const Network* network, const ExactResult& result) {
  std::string text =
      printable(fmt::format("network  {}: {}", source, counted(result.nodes, "node"))) + "\n\n";
  if (result.solution) text += winners(*network, result.solution->win_probability) + '\n';
  return text + durations(result);
}

}  // namespace elect
