#include "elect/engine/scenario.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>

#include "elect/engine/random.hpp"
#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

void count_up(std::vector<std::uint32_t>& values, NodeIndex count) {
  values.resize(count);
  std::iota(values.begin(), values.end(), 0);
}

std::optional<std::uint32_t> repeated_value(std::vector<std::uint32_t> values) {
  std::ranges::sort(values);
  const auto repeated = std::ranges::adjacent_find(values);
  return repeated == values.end() ? std::nullopt : std::optional(*repeated);
}

}  // namespace

IdentityChoice IdentityChoice::parse(std::string_view text, const Network& network) {
  IdentityChoice choice;
  if (text == "random") return choice;
  if (text == "ascending" || text == "descending") {
    count_up(choice.fixed, network.node_count());
    if (text == "descending") std::ranges::reverse(choice.fixed);
    return choice;
  }
  if (text.find_first_of("0123456789") == std::string_view::npos) {
    throw InputError("--ids must be random, ascending, descending or a list such as 0,2,1, not '{}'", text);
  }
  for (const auto piece : split(text, ',')) {
    const std::uint64_t identity = parse_count(piece, "each identity in --ids");
    if (identity > std::numeric_limits<Identity>::max()) {
      throw InputError("--ids: {} is above the largest identity, {}", piece,
                       std::numeric_limits<Identity>::max());
    }
    choice.fixed.push_back(static_cast<Identity>(identity));
  }
  if (choice.fixed.size() != network.node_count()) {
    throw InputError("--ids lists {} but the network has {}; give one for each node",
                     counted(choice.fixed.size(), "number"), counted(network.node_count(), "node"));
  }
  return choice;
}

std::optional<Identity> IdentityChoice::repeated() const { return repeated_value(fixed); }

InitiatorChoice InitiatorChoice::parse(std::string_view text, const Network& network) {
  if (text == "all") return {network.node_count()};
  if (constexpr std::string_view prefix = "random:"; text.starts_with(prefix)) {
    const std::uint64_t count = parse_count(text.substr(prefix.size()), "K in --initiators random:K");
    if (count < 1 || count > network.node_count()) {
      throw InputError("--initiators {}: K must be from 1 to the number of nodes, {}", text,
                       network.node_count());
    }
    return {static_cast<NodeIndex>(count)};
  }
  const auto names = split(text, ',');
  auto nodes = network.find(names);
  if (const auto missing = std::ranges::find(nodes, no_node); missing != nodes.end()) {
    throw InputError("--initiators: no node is named '{}'; give all, random:K, or names such as {}",
                     names[missing - nodes.begin()], network.name(0));
  }
  if (const auto twice = repeated_value(nodes)) {
    throw InputError("--initiators lists {} twice; a node starts only once", network.name(*twice));
  }
  return {static_cast<NodeIndex>(nodes.size()), std::move(nodes)};
}

std::shared_ptr<const Scenario> Scenario::under(FaultPlan plan) const {
  auto changed = std::make_shared<Scenario>(*this);
  changed->faults = std::make_shared<const FaultPlan>(std::move(plan));
  return changed;
}

void Scenario::draw_identities(std::uint64_t trial, std::vector<Identity>& by_node) const {
  by_node = identities.fixed;
  if (!by_node.empty()) return;
  count_up(by_node, network->node_count());
  SplitMix random(Randomness(seed).seed_of(Randomness::Stream::identities, trial));
  random.shuffle_front(std::span(by_node), by_node.size());
}

void Scenario::draw_initiators(std::uint64_t trial, std::vector<NodeIndex>& nodes) const {
  nodes = initiators.fixed;
  if (!nodes.empty()) return;
  count_up(nodes, network->node_count());
  if (initiators.count == nodes.size()) return;
  SplitMix random(Randomness(seed).seed_of(Randomness::Stream::initiators, trial));
  random.shuffle_front(std::span(nodes), initiators.count);
  nodes.resize(initiators.count);
}

}  // namespace elect
