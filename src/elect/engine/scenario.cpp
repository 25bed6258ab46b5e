#include "elect/engine/scenario.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

#include "elect/engine/random.hpp"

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

/// Keeps the order. The numbers stay small, as people read them in traces and on pages.
void ranks_to_identities(std::span<std::uint32_t> ranks, std::uint64_t seed) {
  constexpr std::uint32_t stride = 5, offsets = 32;  // Two bits of jitter leave gaps of 2 to 8.
  static_assert((stride + 1) * max_nodes + offsets < UINT32_MAX);
  SplitMix random(seed);
  const auto least = static_cast<Identity>(ranks.size() + random.below(offsets));
  const Key jitter = Key::from(random.next());
  for (std::uint32_t& rank : ranks) rank = least + stride * rank + (random_bits({rank, 0}, jitter) >> 30);
}

/// A permutation of the numbers of that many bits, chosen by the seed. Each step can be undone.
std::uint64_t permuted(std::uint64_t number, int bits, std::uint64_t seed) {
  const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
  for (unsigned round = 0; round < 6; ++round) {
    const Key key = Key::from(SplitMix::at(seed, round));
    number = (number * (key.factor | 1) + key.offset) & mask;
    number ^= number >> (bits + 1) / 2;
  }
  return number;
}

}  // namespace

std::optional<Identity> IdentityChoice::repeated() const { return repeated_value(fixed); }

std::optional<NodeIndex> InitiatorChoice::repeated() const { return repeated_value(fixed); }

double Scenario::link_weight(NodeIndex node, Port port) const {
  const std::uint32_t here = network->link_index(node, port);
  if (!link_weights.empty()) return link_weights[here];
  const auto [neighbour, back] = network->links(node)[port];
  const std::uint32_t edge = std::min(here, network->link_index(neighbour, back));
  const int bits = std::bit_width(std::max(2 * network->edge_count() - 1, 63U));
  return static_cast<double>(
      1 + permuted(edge, bits, Randomness(seed).seed_of(Randomness::Stream::link_weights, 0)));
}

double on_the_tick(double time) { return std::round(time * 1e9) / 1e9; }

std::uint64_t Scenario::message_limit(std::uint64_t bound) const {
  const std::uint64_t elections = faults ? 2 * faults->notice_count() + 1 : 1;
  return bound > UINT64_MAX / elections ? UINT64_MAX : elections * bound;
}

std::shared_ptr<const Scenario> Scenario::under(FaultPlan plan) const {
  auto changed = std::make_shared<Scenario>(*this);
  changed->faults = std::make_shared<const FaultPlan>(std::move(plan));
  return changed;
}

void Scenario::draw_identities(std::uint64_t trial, std::vector<Identity>& by_node) const {
  by_node = identities.fixed.empty() ? identities.ranks : identities.fixed;
  if (!identities.fixed.empty()) return;
  const Randomness randomness(seed);
  if (by_node.empty()) {
    count_up(by_node, network->node_count());
    SplitMix random(randomness.seed_of(Randomness::Stream::identities, trial));
    random.shuffle_front(std::span(by_node), by_node.size());
  }
  ranks_to_identities(by_node, randomness.seed_of(Randomness::Stream::gaps, trial));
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
