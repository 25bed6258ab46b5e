// Each command's options and work, apart from the terminal, so that the Python package has the same.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "elect/cli/arguments.hpp"
#include "elect/cli/recording.hpp"
#include "elect/engine/check/check.hpp"
#include "elect/engine/exact/exact.hpp"
#include "elect/experiment/sweep.hpp"

namespace elect::cli {

struct RunRequest : Arguments {
  std::uint64_t trial = 0;
  RecordingOptions record;

  Options options();

  /// The election must have its faults.
  RunResult perform(const Election& chosen) const;
};

struct TrialsRequest : Arguments {
  std::string samples_path;

  Options options();
  TrialsResult perform(const Election& chosen, std::function<bool(std::uint64_t)> keep_going) const;
};

struct SweepRequest : Arguments {
  std::string sizes;
  std::string delays;

  Options options();
  SweepOptions wanted() const { return {source, sizes, delays, load, election}; }
};

struct ExactRequest : Arguments {
  ExactOptions wanted;

  Options options();

  /// The result, if it takes no network to know it.
  std::optional<ExactResult> from_size_alone() const;
};

struct CheckRequest : Arguments {
  struct Listener {
    std::function<void(const std::string&)> on_note;
    std::function<bool(std::uint64_t)> keep_going;
    std::function<void(const CheckResult&)> on_result;  ///< Before a file is written, which may fail.
  };

  CheckOptions search;
  RecordingOptions record;

  Options options();
  CheckOptions wanted() const;
  CheckResult perform(const Election& chosen, const Listener& listener) const;
};

}  // namespace elect::cli
