#include "elect/live/node.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>
#include <future>
#include <mutex>
#include <stdexcept>

#include "elect/live/clock.hpp"
#include "elect/live/lease/will.hpp"
#include "elect/live/node/participant.hpp"
#include "elect/live/threads.hpp"
#include "elect/os/descriptor.hpp"
#include "elect/support/error.hpp"

namespace elect::live {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Duration longest_hand_over{1000};
constexpr std::size_t max_backlog = 4096;

void call(const auto& callback, const auto&... arguments) {
  if (callback) callback(arguments...);
}

}  // namespace

class Node::Runner {
 public:
  Runner(const NodeOptions& options, Callbacks callbacks)
      : drained(options.drained),
        period_(options.rotate),
        min_members_(options.min_members),
        callbacks_(std::move(callbacks)),
        options_(options),
        told_drained_(options.drained),
        participant_(Participant::make(
            options,
            {[this](const Status& status) { notice(status); },
             [this](const std::string& line) { push(lines_, line); }, [this] { ++obeyed_; },
             [this](Duration deadline, const std::vector<std::uint8_t>& note) { renew(deadline, note); },
             [this] { ask(rotation_asked); }})) {}

  void end() {
    ask(stop_asked);
    const std::lock_guard until_run_ends(running_);
  }

  void run() {
    if (has_run_.exchange(true)) throw std::logic_error("a node runs only once");
    const std::lock_guard running(running_);
    std::thread links = background_thread([this] { attempt([this] { participant_->run(); }); });
    attempt([this] { serve(); });
    attempt([this] { lose(); });
    attempt([this] { hand_over(); });
    finish_term();
    participant_->stop();
    links.join();
    links_ended_ = true;
    attempt([this] { abdicate(); });
    if (failure_) std::rethrow_exception(failure_);
  }

  void ask(std::atomic<bool>& request, bool value = true) {
    request = value;
    wake();
  }

  bool is_leader() const { return leading_ && members_led_ != 0 && since_boot().count() < deadline_; }

  std::uint64_t token() const {
    const std::uint64_t token = term_;
    return is_leader() && token == term_ ? token : 0;
  }

  template <class Result>
  Result on_links_thread(const std::function<Result(Participant&)>& work) {
    const auto task =
        std::make_shared<std::packaged_task<Result()>>([this, work] { return work(*participant_); });
    std::future<Result> result = task->get_future();
    participant_->post([task] { (*task)(); });
    const auto deadline = Clock::now() + std::chrono::seconds(10);
    while (result.wait_for(Duration(10)) != std::future_status::ready) {
      if (links_ended_ || Clock::now() >= deadline) throw InputError("the node is not running");
    }
    return result.get();
  }

  void reconfigure(const NodeOptions& options) {
    options.validate();
    on_links_thread<void>([options](Participant& participant) { participant.reconfigure(options); });
    const std::lock_guard lock(mutex_);
    options_ = options;
  }

  std::string will() {
    const std::lock_guard lock(mutex_);
    return write_will(options_, release_note_);
  }

  std::atomic<bool> stop_asked = false, rotation_asked = false, resignation_asked = false, drained;

 private:
  struct News {
    Status status;
    std::uint64_t step_downs;  ///< That had taken effect by then.
    std::uint64_t term;        ///< The token of the last that had begun.
  };

  /// The first exception is kept for the caller of `run`.
  void attempt(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      ask(stop_asked);
    }
  }

  void notice(const Status& status) {
    const bool leads = status.state == State::leader;
    if (!leads || !stop_asked) call(callbacks_.noticed, status);
    members_led_ = leads ? status.members : 0;
    last_epoch_ = status.epoch;
    if (leads) last_term_ = status.token;
    push(news_, News{status, obeyed_, last_term_});
  }

  void renew(Duration deadline, const std::vector<std::uint8_t>& note) {
    deadline_ = deadline.count();
    call(callbacks_.renewed, deadline);
    const std::lock_guard lock(mutex_);
    release_note_ = note;
  }

  void serve() {
    while (!stop_asked) {
      while (const auto line = pop(lines_)) call(callbacks_.log, *line);
      const auto news = pop(news_);
      if (news) act_on(*news);
      const bool resign = resignation_asked.exchange(false), rotate = rotation_asked.exchange(false);
      if (std::exchange(told_drained_, drained) != told_drained_) {
        if (told_drained_) lose();
        participant_->set_drained(told_drained_);
        if (told_drained_) step_down(StepDown::resign);
      }
      if (leading_ && participant_->can_step_down() && (resign || rotate || Clock::now() >= turn_ends_)) {
        lose();
        step_down(resign ? StepDown::resign : StepDown::rotate);
      }
      finish_term();
      if (!news) wait_until(leading_ ? turn_ends_ : Clock::time_point::max());
    }
  }

  void act_on(const News& news) {
    term_ = news.term;
    if (news.status.state != State::leader) {
      lose();
    } else if (!leading_) {
      if (stop_asked || is_over(news) || since_boot().count() >= deadline_) return;
      leading_ = true;
      turn_ends_ =
          period_ && participant_->can_step_down() ? Clock::now() + *period_ : Clock::time_point::max();
      call(callbacks_.gained, news.status);
    }
    call(callbacks_.changed, news.status);
  }

  /// Whether a term of office has ended before it could be acted on.
  bool is_over(const News& win) {
    const std::lock_guard lock(mutex_);
    return win.step_downs < ordered_ || (win.term != 0 && win.term == finished_term_) ||
           std::ranges::any_of(news_, [](const News& later) { return later.status.state != State::leader; });
  }

  void lose() {
    if (leading_.exchange(false)) call(callbacks_.lost);
  }

  /// The lease is kept until here, so a successor cannot begin while `lost` is busy.
  void finish_term() {
    if (!leading_ && std::exchange(finished_term_, term_) != term_) participant_->term_is_over(term_);
  }

  void step_down(StepDown how) {
    ++ordered_;
    participant_->step_down(how);
  }

  /// Stays for the election of a successor, which may need this node's links.
  void hand_over() {
    if (members_led_ == 0 || is_needed() || !participant_->can_step_down()) return;
    step_down(StepDown::resign);
    finish_term();
    const auto deadline = Clock::now() + longest_hand_over;
    while (Clock::now() < deadline) {
      const auto news = pop(news_);
      if (!news) {
        wait_until(deadline);
        continue;
      }
      act_on(*news);
      if (news->status.members != 0 && (news->step_downs == ordered_ || members_led_ == 0)) return;
    }
  }

  /// Whether the others are too few without this leader, so that a successor would last only a moment.
  bool is_needed() const { return min_members_ > 1 && members_led_ == min_members_; }

  /// With no hand-over, the protocol does not report the end of the term.
  void abdicate() {
    if (!is_needed() || failure_) return;
    const Status status{.epoch = last_epoch_};
    call(callbacks_.noticed, status);
    call(callbacks_.changed, status);
  }

  template <class Item>
  void push(std::deque<Item>& queue, const Item& item) {
    const std::lock_guard lock(mutex_);
    if (queue.size() == max_backlog) queue.pop_front();
    queue.push_back(item);
    wake();
  }

  template <class Item>
  std::optional<Item> pop(std::deque<Item>& queue) {
    const std::lock_guard lock(mutex_);
    if (queue.empty()) return std::nullopt;
    Item item = std::move(queue.front());
    queue.pop_front();
    return item;
  }

  // Unlike a condition variable, this works in a signal handler.
  void wake() { eventfd_write(bell_.get(), 1); }

  void wait_until(Clock::time_point deadline) {
    const auto wait =
        std::clamp(std::chrono::ceil<Duration>(deadline - Clock::now()), {}, Duration(INT32_MAX));
    pollfd bell{bell_.get(), POLLIN};
    poll(&bell, 1, static_cast<int>(wait.count()));
    eventfd_t rings = 0;
    eventfd_read(bell_.get(), &rings);
  }

  std::optional<Duration> period_;
  std::uint32_t min_members_;
  Callbacks callbacks_;
  Descriptor bell_{or_throw(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "cannot start a node")};
  std::atomic<bool> has_run_ = false, links_ended_ = false;
  std::atomic<std::uint32_t> members_led_ = 0;  ///< By the protocol's latest report; 0 unless it leads.
  std::uint64_t last_epoch_ = 0;                ///< Belongs to the links' thread until that ends.
  std::uint64_t last_term_ = 0;                 ///< Likewise.
  std::atomic<Duration::rep> deadline_ = Duration::max().count();
  std::mutex running_;

  std::mutex mutex_;  ///< Guards the next five.
  NodeOptions options_;
  std::vector<std::uint8_t> release_note_;
  std::deque<News> news_;
  std::deque<std::string> lines_;
  std::exception_ptr failure_;

  std::atomic<bool> leading_ = false;  ///< Between `gained` and `lost`.
  std::atomic<std::uint64_t> term_ = 0;
  std::uint64_t finished_term_ = 0;
  bool told_drained_;
  Clock::time_point turn_ends_;
  std::uint64_t ordered_ = 0, obeyed_ = 0;  ///< Step-downs, as counted by the caller's and the links' thread.
  std::unique_ptr<Participant> participant_;
};

Node::Node(const NodeOptions& options, Callbacks callbacks)
    : runner_(std::make_unique<Runner>(options, std::move(callbacks))) {}

Node::~Node() { runner_->end(); }

void Node::run() { runner_->run(); }
void Node::stop() { runner_->ask(runner_->stop_asked); }
void Node::rotate() { runner_->ask(runner_->rotation_asked); }
void Node::resign() { runner_->ask(runner_->resignation_asked); }
void Node::drain() { runner_->ask(runner_->drained); }
void Node::resume() { runner_->ask(runner_->drained, false); }
bool Node::is_leader() const { return runner_->is_leader(); }
std::uint64_t Node::token() const { return runner_->token(); }
Overview Node::overview() { return runner_->on_links_thread<Overview>(&Participant::overview); }
void Node::reconfigure(const NodeOptions& options) { runner_->reconfigure(options); }
std::string Node::will() const { return runner_->will(); }

}  // namespace elect::live
