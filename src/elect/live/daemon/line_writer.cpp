#include "elect/live/daemon/line_writer.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>

#include "elect/live/threads.hpp"
#include "elect/os/descriptor.hpp"

namespace elect::live {

struct LineWriter::Backlog {
  static constexpr std::size_t max_lines = 4096;

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::string> lines;
  std::function<void(int)> on_failure;
  bool closing = false, drained = false;

  void drain_into(int descriptor) {
    std::unique_lock lock(mutex);
    for (int last_error = 0;;) {
      changed.wait(lock, [this] { return closing || !lines.empty(); });
      if (lines.empty()) break;
      const std::string line = std::move(lines.front());
      lines.pop_front();
      lock.unlock();
      const int error = Descriptor::write_all(descriptor, line) ? 0 : errno;
      lock.lock();
      if (std::exchange(last_error, error) != error && error != 0 && on_failure) on_failure(error);
    }
    drained = true;
    changed.notify_all();
  }
};

LineWriter::LineWriter(int descriptor, std::function<void(int)> on_failure)
    : backlog_(std::make_shared<Backlog>()) {
  backlog_->on_failure = std::move(on_failure);
  thread_ = background_thread([backlog = backlog_, descriptor] { backlog->drain_into(descriptor); });
}

LineWriter::~LineWriter() {
  std::unique_lock lock(backlog_->mutex);
  backlog_->closing = true;
  backlog_->on_failure = {};
  backlog_->changed.notify_all();
  if (backlog_->changed.wait_for(lock, std::chrono::seconds(1), [this] { return backlog_->drained; })) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

void LineWriter::write(std::string line) {
  const std::lock_guard lock(backlog_->mutex);
  if (backlog_->lines.size() == Backlog::max_lines) backlog_->lines.pop_front();
  backlog_->lines.push_back(std::move(line));
  backlog_->changed.notify_all();
}

}  // namespace elect::live
