#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "elect/engine/election.hpp"
#include "elect/engine/exact/duration_law.hpp"
#include "elect/experiment/batch.hpp"

namespace elect {

/// Failed trials are counted, and enter no other statistic. An early stop leaves out those that were long
/// under way.
struct TrialsResult {
  Sums sums;
  bool complete = true;
  bool used_kernel = false;
  std::optional<std::string> first_failure;  ///< The reason, for trial sums.first_failure.

  std::vector<std::uint64_t> wins;  ///< By node.
  std::vector<double> fair_shares;  ///< By node, if faults change them.
  std::optional<ChiSquareTest> fairness;
  std::optional<std::uint64_t> fairness_trials_needed;  ///< If there were too few for that test.
  std::optional<ChiSquareTest> last_edge_fairness;

  std::vector<std::uint64_t> duration_bins;  ///< See OctaveBins.
  std::optional<DurationLaw> law;            ///< What the paper predicts, for a fair election.
  std::optional<KolmogorovSmirnovTest> law_test;

  double fair_share(const Election& election, NodeIndex node) const {
    return fair_shares.empty() ? election.fair_share(node) : fair_shares[node];
  }
};

/// The result is the same for any number of threads and ranks, and memory does not grow with the trials.
TrialsResult run_trials(const Election& election, const TrialsOptions& options);

}  // namespace elect
