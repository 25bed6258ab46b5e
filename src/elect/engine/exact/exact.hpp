#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "elect/engine/exact/exact_process.hpp"

namespace elect {

struct ExactOptions {
  bool law_only = false;
  std::vector<double> quantiles;      ///< If empty, a few usual ones wherever the law applies.
  std::function<void()> on_progress;  ///< If set, it may throw to end the work.
};

struct LawSummary {
  struct Quantile {
    double probability, duration;
  };

  double mean, variance;
  std::vector<Quantile> quantiles;
};

/// What is known about an election without sampling.
struct ExactResult {
  std::uint64_t nodes;
  std::optional<ExactSolution> solution;  ///< Unless only the law was asked for.
  std::optional<LawSummary> law;          ///< At the paper's rate only.
};

/// Throws an InputError if any part that was asked for cannot be had.
ExactResult analyse_exactly(const Election& election, const ExactOptions& options);

/// The law alone, for unit weights and the paper's rate, of a source that is a generator.
/// Nothing is built, so its number of nodes has no limit.
ExactResult law_of_generator(std::string_view source, const ExactOptions& options);

}  // namespace elect
