#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

namespace elect::live {

/// Writes lines without ever making the caller wait: a reader that stalls must not keep a deposed
/// leader from stopping its work. Past a backlog, the oldest lines are lost.
class LineWriter {
 public:
  /// `on_failure` gets errno, on another thread, when writing begins to fail.
  explicit LineWriter(int descriptor, std::function<void(int)> on_failure = {});
  /// Gives the backlog a moment to drain.
  ~LineWriter();
  LineWriter(const LineWriter&) = delete;
  LineWriter& operator=(const LineWriter&) = delete;

  void write(std::string line);

 private:
  struct Backlog;
  std::shared_ptr<Backlog> backlog_;
  std::thread thread_;
};

}  // namespace elect::live
