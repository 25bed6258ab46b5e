#include "elect/experiment/trials.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>

#include "elect/support/machine.hpp"

namespace elect {
namespace {

struct Worker {
  Counts counts;
  Sampler::Workspace workspace;
  std::vector<Sample> samples;
};

/// No more threads than have work, or than fit into half of the memory.
int useful_threads(const Sampler& sampler, const TrialsOptions& options) {
  const std::uint64_t wanted = options.threads != 0 ? options.threads : tbb::info::default_concurrency();
  const std::uint64_t blocks = options.trials / sampler.block_size() + 1;
  const std::uint64_t fitting = physical_memory_bytes() / 2 / sampler.workspace_bytes();
  return static_cast<int>(std::max<std::uint64_t>(1, std::min({wanted, blocks, fitting})));
}

/// Adds the trials to `counts`, which must be all zero.
Sums sample_in_parallel(const Sampler& sampler, const TrialsOptions& options, const QuantileBins* law_bins,
                        Counts& counts) {
  tbb::enumerable_thread_specific<Worker> workers([&] { return Worker{counts}; });
  const std::uint64_t block_size = sampler.block_size();
  std::uint64_t handed_out = 0;
  std::atomic<bool> stopped = false;
  Sums sums;

  const auto hand_out = [&](tbb::flow_control& control) {
    if (handed_out == options.trials || stopped) control.stop();
    return std::exchange(handed_out, handed_out + std::min(block_size, options.trials - handed_out));
  };
  const auto run_block = [&](std::uint64_t first_trial) {
    Worker& worker = workers.local();
    worker.samples.resize(std::min(block_size, options.trials - first_trial));
    sampler.run(first_trial, worker.samples, worker.workspace);
    worker.counts.add(worker.samples, law_bins);
    return Sums::of(first_trial, worker.samples, !sampler.uses_kernel());
  };
  const auto collect = [&](const Sums& block) {
    sums.merge(block);
    if (options.keep_going && !options.keep_going(sums.trials)) stopped = true;
  };

  const int threads = useful_threads(sampler, options);
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism,
                                  std::max(threads, tbb::info::default_concurrency()));
  tbb::task_arena(threads).execute([&] {
    tbb::parallel_pipeline(
        8 * static_cast<std::size_t>(threads),
        tbb::make_filter<void, std::uint64_t>(tbb::filter_mode::serial_in_order, hand_out) &
            tbb::make_filter<std::uint64_t, Sums>(tbb::filter_mode::parallel, run_block) &
            tbb::make_filter<Sums, void>(tbb::filter_mode::serial_in_order, collect));
  });
  for (const Worker& worker : workers) counts.merge(worker.counts);
  return sums;
}

}  // namespace

TrialsResult run_trials(const Election& election, const TrialsOptions& options) {
  const NodeIndex nodes = election.network().node_count();
  const Sampler sampler(election, options.engine);
  TrialsResult result{.used_kernel = sampler.uses_kernel()};
  if (election.plan.leaf_removal) result.law = election.duration_law();
  std::optional<QuantileBins> law_bins;
  if (result.law && result.law->is_continuous()) law_bins.emplace(*result.law);

  Counts counts(nodes, sampler.has_last_edges(), law_bins.has_value());
  result.sums = sample_in_parallel(sampler, options, law_bins ? &*law_bins : nullptr, counts);
  result.complete = result.sums.trials == options.trials;
  if (result.sums.failures() != 0)
    result.first_failure = run_election(election, result.sums.first_failure).failure;

  result.wins.resize(nodes);
  for (Position position = 0; position < nodes; ++position)
    result.wins[sampler.node_at(position)] = counts.wins[position];
  // Positions run from the centre outwards, which is how the known biases run too.
  result.fairness = test_uniform(counts.wins);
  if (sampler.has_last_edges())
    result.last_edge_fairness = test_uniform(std::span(counts.last_edges).subspan(1));
  result.law_test = test_law(counts.quantile_bins);
  result.duration_bins = std::move(counts.octave_bins);
  return result;
}

}  // namespace elect
