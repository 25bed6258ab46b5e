#include "elect/experiment/trials.hpp"

#include <numeric>

#include "elect/engine/faults/planning.hpp"

namespace elect {
namespace {

std::optional<std::string> failure_in(const Election& election, std::uint64_t trial) {
  try {
    return run_election(election, trial).failure;
  } catch (const ImpossibleFault& error) {
    return error.what();
  }
}

}  // namespace

TrialsResult run_trials(const Election& election, const TrialsOptions& options) {
  const NodeIndex nodes = election.network().node_count();
  const Sampler sampler(election, options.engine);
  TrialsResult result{.used_kernel = sampler.uses_kernel()};
  if (election.plan.leaf_removal) result.law = election.duration_law();
  std::optional<QuantileBins> law_bins;
  if (result.law && result.law->is_testable()) law_bins.emplace(*result.law);

  // Lemma 7 needs equal weights.
  const bool test_last_edges = sampler.has_last_edges() && election.scenario->weights.empty();
  Counts counts(nodes, sampler.has_last_edges(), law_bins.has_value(), election.scenario->has_faults());
  result.sums = run_batch(sampler, options, law_bins ? &*law_bins : nullptr, counts);
  result.complete = result.sums.trials == options.trials;
  if (result.sums.failures() != 0) result.first_failure = failure_in(election, result.sums.first_failure);

  result.wins.resize(nodes);
  for (Position position = 0; position < nodes; ++position)
    result.wins[sampler.node_at(position)] = counts.wins[position];
  const double all_chances = std::accumulate(counts.chances.begin(), counts.chances.end(), 0.0);
  for (NodeIndex node = 0; node < nodes && all_chances > 0; ++node)
    result.fair_shares.push_back(static_cast<double>(counts.chances[node]) / all_chances);
  const WeightOf share_at = [&](std::size_t position) {
    return result.fair_shares.empty() ? election.scenario->weight(sampler.node_at(position))
                                      : result.fair_shares[position];
  };
  result.fairness = test_shares(counts.wins, share_at);
  if (!result.fairness) result.fairness_trials_needed = hits_needed(nodes, share_at);
  if (test_last_edges) result.last_edge_fairness = test_uniform(std::span(counts.last_edges).subspan(1));
  result.law_test = test_law(counts.quantile_bins);
  result.duration_bins = std::move(counts.octave_bins);
  return result;
}

}  // namespace elect
