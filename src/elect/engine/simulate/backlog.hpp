#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "elect/support/large_vector.hpp"

namespace elect {

/// A stable priority queue by `time` that takes constant time for events which come in order, as
/// they all do under a constant delay, and logarithmic time for the rest.
template <class Event>
class Backlog {
 public:
  bool empty() const { return run_.empty(); }

  /// The time of the top; infinite if there is none.
  double earliest() const { return earliest_; }

  /// Returns whether the event came in order.
  bool push(const Event& event) {
    earliest_ = std::min(earliest_, event.time);
    if (run_.empty() || run_.back().time <= event.time) {
      run_.push_back(event);
      return true;
    }
    heap_.push_back({event, arrivals_++});
    std::ranges::push_heap(heap_, later);
    return false;
  }

  const Event& top() const { return heap_leads() ? heap_.front().event : run_[head_]; }

  /// An event that is due a few pops from now.
  const Event& upcoming() const { return run_[std::min(head_ + 8, run_.size() - 1)]; }

  void pop() {
    if (heap_leads()) {
      std::ranges::pop_heap(heap_, later);
      heap_.pop_back();
    } else if (2 * ++head_ > run_.size()) {
      run_.erase(run_.begin(), run_.begin() + head_);
      head_ = 0;
    }
    earliest_ = empty() ? HUGE_VAL : top().time;
  }

 private:
  struct Numbered {
    Event event;
    std::uint64_t arrival;
  };

  static constexpr auto later = [](const Numbered& a, const Numbered& b) {
    return a.event.time != b.event.time ? a.event.time > b.event.time : a.arrival > b.arrival;
  };

  // All of the heap is earlier than the end of the run. So the run empties last, and on a tie
  // its event is the older one.
  bool heap_leads() const { return !heap_.empty() && heap_.front().event.time < run_[head_].time; }

  double earliest_ = HUGE_VAL;
  LargeVector<Event> run_;
  std::size_t head_ = 0;
  std::vector<Numbered> heap_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace elect
