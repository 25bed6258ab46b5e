#pragma once

#include <functional>
#include <optional>
#include <string>

#include "elect/cli/arguments.hpp"
#include "elect/os/output_file.hpp"
#include "elect/report/page/page_file.hpp"
#include "elect/report/trace/trace_writer.hpp"

namespace elect::cli {

struct RecordingOptions {
  std::string trace_path;
  std::string page_path;
  std::function<void()> on_line;  ///< If set, it may throw to end the work.

  Options options(Arguments& arguments, const std::string& subject) {
    return {arguments.for_one_network(
                text_option("--trace", "FILE", "Record " + subject + " as JSON Lines", trace_path)),
            arguments.for_one_network(text_option(
                "--replay", "FILE.html", "Show " + subject + " on a page that opens offline", page_path))};
  }
};

/// The files that record a run. They are opened at once, and appear on `commit`.
class Recording {
 public:
  explicit Recording(const RecordingOptions& options) : on_line_(options.on_line) {
    if (!options.trace_path.empty()) trace_.emplace(options.trace_path);
    if (!options.page_path.empty()) page_.emplace(options.page_path, "the run");
  }

  bool wanted() const { return trace_ || page_; }

  TraceSink sink() {
    return [this](std::string_view line) {
      if (on_line_) on_line_();
      if (page_) page_->add_line(line);
      if (trace_) trace_->write(line);
    };
  }

  void commit() {
    if (page_) page_->commit();  // First, because its layout may still fail.
    if (trace_) trace_->commit();
  }

 private:
  std::function<void()> on_line_;
  std::optional<OutputFile> trace_;
  std::optional<PageFile> page_;
};

}  // namespace elect::cli
