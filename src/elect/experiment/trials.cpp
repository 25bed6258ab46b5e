#include "elect/experiment/trials.hpp"

namespace elect {

TrialsResult run_trials(const Election& election, const TrialsOptions& options) {
  const NodeIndex nodes = election.network().node_count();
  const Sampler sampler(election, options.engine);
  TrialsResult result{.used_kernel = sampler.uses_kernel()};
  if (election.plan.leaf_removal) result.law = election.duration_law();
  std::optional<QuantileBins> law_bins;
  if (result.law && result.law->is_testable()) law_bins.emplace(*result.law);

  // Lemma 7 needs equal weights.
  const bool test_last_edges = sampler.has_last_edges() && election.scenario->weights.empty();
  Counts counts(nodes, sampler.has_last_edges(), law_bins.has_value());
  result.sums = run_batch(sampler, options, law_bins ? &*law_bins : nullptr, counts);
  result.complete = result.sums.trials == options.trials;
  if (result.sums.failures() != 0)
    result.first_failure = run_election(election, result.sums.first_failure).failure;

  result.wins.resize(nodes);
  for (Position position = 0; position < nodes; ++position)
    result.wins[sampler.node_at(position)] = counts.wins[position];
  // Positions run from the centre outwards, which is how the known biases run too.
  result.fairness = test_shares(counts.wins, [&](std::size_t position) {
    return election.scenario->weight(sampler.node_at(position));
  });
  if (test_last_edges) result.last_edge_fairness = test_uniform(std::span(counts.last_edges).subspan(1));
  result.law_test = test_law(counts.quantile_bins);
  result.duration_bins = std::move(counts.octave_bins);
  return result;
}

}  // namespace elect
