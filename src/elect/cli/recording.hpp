#pragma once

#include <optional>
#include <string>

#include "elect/cli/arguments.hpp"
#include "elect/report/trace/trace_writer.hpp"
#include "elect/support/output_file.hpp"

namespace elect::cli {

struct RecordingOptions {
  std::string trace_path;

  Options options(Arguments& arguments, const std::string& subject) {
    return {arguments.for_one_network(
        text_option("--trace", "FILE", "Record " + subject + " as JSON Lines", trace_path))};
  }
};

/// The files that record a run. They are opened at once, and appear on `commit`.
class Recording {
 public:
  explicit Recording(const RecordingOptions& options) {
    if (!options.trace_path.empty()) trace_.emplace(options.trace_path);
  }

  bool wanted() const { return trace_.has_value(); }

  TraceSink sink() {
    return [this](std::string_view line) { trace_->write(line); };
  }

  void commit() {
    if (trace_) trace_->commit();
  }

 private:
  std::optional<OutputFile> trace_;
};

}  // namespace elect::cli
