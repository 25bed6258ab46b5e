#include "elect/experiment/sampler.hpp"

#include <algorithm>

#include "elect/support/error.hpp"

namespace elect {

Sampler::Sampler(const Election& election, EngineChoice choice) : election_(election) {
  const auto& removal = election.plan.leaf_removal;
  if (removal && removal->tree && election.network().node_count() > 1) {
    tree_ = removal->tree->rooted();
    positions_.resize(tree_->entries.size());
    for (Position position = 0; position < positions_.size(); ++position)
      positions_[node_at(position)] = position;
    if (removal->ignores_schedule && choice != EngineChoice::events) {
      kernel_.emplace(*tree_, Randomness(election.scenario->seed), removal->rate_exponent);
    }
  }
  if (choice == EngineChoice::kernel && !kernel_) {
    throw InputError(
        "the vector kernel runs only fair, or fair-timed without delay, on a tree or polyominoid of two or "
        "more "
        "nodes; leave out --engine");
  }
}

std::uint64_t Sampler::block_size() const {
  const Network& network = election_.network();
  if (kernel_) return FairKernel::lanes * std::clamp<std::uint64_t>((1 << 16) / network.node_count(), 1, 512);
  return std::clamp<std::uint64_t>((1 << 13) / (network.node_count() + network.edge_count()), 1, 512);
}

std::uint64_t Sampler::workspace_bytes() const {
  const Network& network = election_.network();
  return std::uint64_t{network.node_count()} * 400 + std::uint64_t{network.edge_count()} * 64;
}

void Sampler::run(std::uint64_t first_trial, std::span<Sample> samples, Workspace& workspace) const {
  if (kernel_) kernel_->run(first_trial, samples, workspace.kernel);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!kernel_ || samples[i].winner == Sample::none) samples[i] = simulate(first_trial + i, workspace);
  }
}

Sample Sampler::simulate(std::uint64_t trial, Workspace& workspace) const {
  if (!workspace.simulator) workspace.simulator = election_.plan.make_engine(election_.scenario);
  const Outcome& outcome = workspace.simulator->run(trial);
  if (find_failure(outcome, election_.network(), election_.plan.message_bound)) return {};

  Sample sample{.winner = outcome.leader, .duration = outcome.duration, .messages = outcome.messages};
  if (tree_) {
    const NodeIndex runner_up = election_.network().links(outcome.leader)[outcome.last_port].neighbour;
    sample.winner = positions_[outcome.leader];
    sample.last_edge = std::max(sample.winner, positions_[runner_up]);
  }
  return sample;
}

}  // namespace elect
