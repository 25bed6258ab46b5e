#pragma once

#include <functional>
#include <optional>
#include <string>

#include "elect/api/requests.hpp"
#include "elect/os/output_file.hpp"
#include "elect/report/page/page_file.hpp"
#include "elect/report/trace/trace_writer.hpp"

namespace elect::api {

/// The files that record a run. They are opened at once, and appear on `commit`.
class Recording {
 public:
  /// `on_line`, if set, may throw to end the work.
  Recording(const RecordingPaths& paths, std::function<void()> on_line) : on_line_(std::move(on_line)) {
    if (!paths.trace.empty()) trace_.emplace(paths.trace);
    if (!paths.page.empty()) page_.emplace(paths.page, std::nullopt);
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

}  // namespace elect::api
