#include "elect/experiment/tally.hpp"

#include <algorithm>
#include <functional>

namespace elect {

Counts::Counts(NodeIndex nodes, bool with_last_edges, bool with_law, bool with_chances)
    : wins(nodes),
      last_edges(with_last_edges ? nodes : 0),
      octave_bins(OctaveBins::count),
      quantile_bins(with_law ? QuantileBins::count : 0),
      chances(with_chances ? nodes : 0) {}

void Counts::add(std::span<const Sample> samples, const QuantileBins* law_bins) {
  for (const Sample& sample : samples) {
    if (sample.winner == Sample::none) continue;
    if (sample.has_winner()) ++wins[sample.winner];
    if (sample.last_edge != Sample::none) ++last_edges[sample.last_edge];
    ++octave_bins[OctaveBins::of(sample.duration)];
  }
  if (law_bins == nullptr) return;
  // Looked up apart from the increments, or each lookup would wait to learn where the last one stores.
  std::vector<std::uint16_t> bins(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) bins[i] = law_bins->of(samples[i].duration);
  for (std::size_t i = 0; i < samples.size(); ++i)
    quantile_bins[bins[i]] += samples[i].winner != Sample::none ? 1 : 0;
}

void Counts::merge(const Counts& other) {
  for (const auto list : lists) {
    std::ranges::transform(this->*list, other.*list, (this->*list).begin(), std::plus());
  }
}

Sums Sums::of(std::uint64_t first_trial, std::span<const Sample> samples, bool with_messages) {
  Sums sums{.trials = samples.size()};
  std::vector<double> durations(samples.size()), messages;
  std::size_t successes = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (samples[i].winner == Sample::none) {
      sums.first_failure = std::min(sums.first_failure, first_trial + i);
      continue;
    }
    durations[successes++] = samples[i].duration;
    if (!with_messages) continue;
    messages.push_back(static_cast<double>(samples[i].messages));
    sums.total_messages += samples[i].messages;
  }
  sums.duration = Moments::of(std::span(durations).first(successes));
  sums.messages = Moments::of(messages);
  return sums;
}

void Sums::merge(const Sums& later) {
  trials += later.trials;
  first_failure = std::min(first_failure, later.first_failure);
  total_messages += later.total_messages;
  duration.merge(later.duration);
  messages.merge(later.messages);
  // The total is exact, so a whole mean prints as one.
  if (messages.count != 0)
    messages.mean = static_cast<double>(total_messages) / static_cast<double>(messages.count);
}

}  // namespace elect
