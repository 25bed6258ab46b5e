#include "elect/live/lease/tenure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>
#include <stdexcept>

#include "elect/link/runtime.hpp"
#include "elect/live/clock.hpp"
#include "elect/live/lease/electorate.hpp"

namespace elect::live {
namespace {

/// The lease with all that it stands on. A step is taken on a copy, which counts only once its vote is
/// stored.
struct LeaseNode {
  using Node = NodeOn<LiveLease, link::Runtime<LiveLease, LeaseNode>>;

  struct Note {
    Port port;
    std::vector<std::uint8_t> bytes;
  };

  struct Lane {
    LeaseNode& owner;
    Port port;

    std::uint8_t* send(std::size_t size) const {
      return owner.outbox.emplace_back(Note{port, std::vector<std::uint8_t>(size)}).bytes.data();
    }
  };

  Node node() { return Node(link::Runtime<LiveLease, LeaseNode>(*this)); }

  // For the runtime.
  Port degree() const { return ports; }
  const RunId& identity() const { return shared.remark.from.random; }
  const LiveLease::Settings& settings() const { return shared; }
  auto& station_state() { return state; }
  Lane endpoint(Port port) { return {*this, port}; }
  void report(const auto& standing) { token = standing.role == Role::leader ? standing.epoch : 0; }
  static void fail(const char* why) { throw std::logic_error(why); }

  Port ports = 0;
  LiveLease protocol;
  LiveLease::Settings shared;
  link::StationState<LiveLease> state;
  std::vector<Note> outbox;
  lease::Token token = 0;  ///< While it holds the lease.
};

VoterLists first_lists(const NodeOptions& options, const StateFile& file) {
  VoterLists stored = file.stored().lists;
  if (options.reset_voters) stored.rival.clear();
  if (options.reset_voters && !std::ranges::is_permutation(stored.present, options.voters)) stored = {};
  return change_voters(std::move(stored), options.voters);
}

/// Voters with no history may follow others, whose state is lost or elsewhere. Terms come far more slowly
/// than milliseconds, so the time of day is above all of their tokens.
lease::Vote<RunId> first_vote(const VoterLists& lists, const StateFile& file) {
  const Duration now = duration_cast<Duration>(std::chrono::system_clock::now().time_since_epoch());
  lease::Vote<RunId> vote = file.stored().vote;
  if (!lists.established) vote.highest = std::max<lease::Token>(vote.highest, now.count());
  return vote;
}

class LiveTenure final : public Tenure {
 public:
  LiveTenure(const NodeOptions& options, const NodeId& id, Host host)
      : host_(std::move(host)),
        period_(options.lease_period()),
        priority_(options.priority),
        file_(options),
        electorate_(id, first_lists(options, file_), host_.log) {
    lease_.ports = host_.degree;
    lease_.shared.period = static_cast<double>(period_.count());
    std::get<0>(lease_.protocol.durable()) = first_vote(electorate_.lists(), file_);
  }

  void start() override {
    now_ = started_ = since_boot();
    lease_.state.timers.start(wrapped_now());
    step([](LiveLease& protocol, auto& node) { protocol.on_start(node); });
  }

  void on_note(Port port, wire::Bytes note) override {
    ring_timers();
    if (!wire::decode<LiveLease::Message>(note, [&](const auto& message) {
          overhear(message);
          step([&](LiveLease& protocol, auto& node) { protocol.on_message(node, port, message); });
        }))
      host_.log("a neighbour sent an invalid message about the lease");
  }

  Duration on_turn(bool leads, bool stands) override {
    stands_ = stands;
    ring_timers();
    if (asking_since_ && term_ == 0 && (!leads || has_lapsed_)) release();
    if (!asking_since_ && leads) {
      asking_since_ = now_;
      electorate_.forget_dissent();
      step([](LiveLease& protocol, auto& node) { protocol.on_ask(node); });
    }
    // Nodes that have the same voters as a majority can then have their turn.
    if (asking_since_ && term_ == 0 && !electorate_.dissenter().empty() &&
        now_ > *asking_since_ + 2 * period_)
      aside_until_ = now_ + 10 * period_;
    // It may be that nobody asks, and so nobody would notice that the rival has changed its voters.
    if (!electorate_.lists().rival.empty() && !asking_since_ && now_ >= next_roll_call_) {
      next_roll_call_ = now_ + period_;
      step([](LiveLease& protocol, auto& node) { protocol.on_roll_call(node); });
    }
    while (std::exchange(hurries_, false))
      step([](LiveLease& protocol, auto& node) { protocol.on_hurry(node); });
    return Duration(lease_.state.timers.due_in(wrapped_now()));
  }

  void hurry() override { hurries_ = true; }

  void term_is_over(std::uint64_t token) override {
    if (token != term_ || term_ == 0) return;
    ring_timers();
    release();
  }

  void reconfigure(const NodeOptions& options) override {
    electorate_.set_lists(change_voters(electorate_.lists(), options.voters));
    priority_ = options.priority;
    aside_until_ = {};
    ring_timers();
    step([](LiveLease& protocol, auto& node) { protocol.on_hurry(node); });
  }

  Status vouch_for(Status status, const NodeId& leader) override {
    if (status.state == State::leader && lease_.token != 0 && !ending_) {
      status.token = term_ = lease_.token;
      return status;
    }
    ending_ = term_ != 0;
    if (status.state == State::follower && holder_.token != 0 && holder_.run == leader.random) {
      status.token = holder_.token;
      return status;
    }
    if (status.state == State::leader) status.reason = why_not_granted();
    if (status.state == State::electing && status.members != 0 && !objection().empty())
      status.reason = objection();
    return {State::electing, status.epoch, "", status.members, status.reason};
  }

  std::string objection() const override {
    if (std::string objection = electorate_.objection(); !objection.empty()) return objection;
    if (now_ < aside_until_) return electorate_.describe_dissent(electorate_.dissenter());
    return electorate_.is_voter() ? "" : "it is not among the voters";
  }

  Voting voting() const override {
    std::string trouble = electorate_.objection().empty() ? file_.trouble() : electorate_.objection();
    if (trouble.empty() && now_ < started_ + period_) {
      trouble = fmt::format("it has just started, and for {:.1f}s more grants only to its last holder",
                            std::chrono::duration<double>(started_ + period_ - now_).count());
    }
    return {electorate_.lists().present, electorate_.lists().settled, trouble};
  }

 private:
  link::Milliseconds wrapped_now() const { return static_cast<link::Milliseconds>(now_.count()); }

  /// Before all else, so that a node that was frozen loses its lease before it hears an old answer.
  void ring_timers() {
    now_ = since_boot();
    lease_.state.timers.advance(wrapped_now());
    for (TimerId timer = 0; lease_.state.timers.take_due(timer);)
      step([timer](LiveLease& protocol, auto& node) { protocol.on_timer(node, timer); });
  }

  void release() {
    step([](LiveLease& protocol, auto& node) { protocol.on_release(node); });
    asking_since_.reset();
    term_ = 0;
    ending_ = has_lapsed_ = outranked_ = false;
  }

  void step(const auto& handler) {
    const auto attempt = [&](bool votes) {
      LeaseNode next = lease_;
      next.shared.rosters = electorate_.rosters();
      next.shared.votes = votes && electorate_.objection().empty();
      next.shared.remark = {.age = static_cast<std::uint64_t>((now_ - started_).count()),
                            .priority = static_cast<std::uint8_t>(priority_),
                            .stands = stands_};
      electorate_.add_to(next.shared.remark);
      auto node = next.node();
      handler(next.protocol, node);
      return next;
    };
    LeaseNode next = attempt(true);
    const StoredState state{std::get<0>(next.protocol.durable()), electorate_.lists()};
    if ((state != file_.stored() || file_.is_unreadable()) && !file_.store(state)) next = attempt(false);
    if (std::exchange(told_trouble_, file_.trouble()) != told_trouble_)
      host_.log(told_trouble_.empty() ? "this node votes again"
                                      : "this node does not vote, as " + told_trouble_);
    has_lapsed_ = has_lapsed_ || (lease_.token != 0 && next.token == 0);
    lease_ = std::move(next);
    carry_out();
  }

  void carry_out() {
    for (const auto& [port, bytes] : std::exchange(lease_.outbox, {})) {
      host_.send(port, bytes);
      // An asker goes by its own requests and answers like any other node's.
      if (port == 0)
        std::ignore =
            wire::decode<LiveLease::Message>(bytes, [&](const auto& message) { overhear_own(message); });
    }
    if (lease_.token == 0) return;
    const Duration deadline = now_ + Duration(lease_.state.timers.left_of(lease_.protocol.ending_timer()));
    if (std::exchange(deadline_, deadline) == deadline) return;
    std::vector<std::uint8_t> will(1 + wire::size_of<LiveLease::Request>);
    auto node = lease_.node();
    wire::encode<LiveLease::Message>(will.data(), lease_.protocol.last_will(node));
    host_.renewed(deadline, will);
  }

  void overhear(const LiveLease::Request& request) {
    if (request.asker == lease_.identity() || !lease_.protocol.is_news(request)) return;
    electorate_.hear(request);
    if (request.renews) holder_ = {request.asker, request.token};
    if (!request.renews && request.asker == holder_.run) holder_ = {};
  }

  void overhear(const LiveLease::Answer& answer) {
    if (answer.asker != lease_.identity()) return;
    if (electorate_.hear(answer, lease_.token != 0)) hurries_ = true;
    const bool preferred = answer.remark.stands && answer.remark.priority > priority_;
    if (preferred && term_ != 0 && !std::exchange(outranked_, true)) host_.outranked();
  }

  void overhear_own(const LiveLease::Request& request) {
    if (request.asker != lease_.identity()) return;
    electorate_.hear(request);
    const auto& vote = std::get<0>(lease_.protocol.durable());
    overhear(LiveLease::Answer{.asker = request.asker,
                               .sequence = request.sequence,
                               .granted = vote.holder == request.asker && file_.trouble().empty(),
                               .rosters = lease_.shared.rosters,
                               .remark = request.remark});
  }
  static void overhear_own(const LiveLease::Answer& /*answer*/) {}

  std::string why_not_granted() const {
    if (ending_) return "its last term is ending";
    if (!electorate_.dissenter().empty()) return electorate_.describe_dissent(electorate_.dissenter());
    return fmt::format("it waits for a majority of the voters {}",
                       fmt::join(electorate_.lists().present, ","));
  }

  struct Holder {
    RunId run{};
    lease::Token token = 0;
  };

  Host host_;
  Duration period_;
  unsigned priority_;
  StateFile file_;
  Electorate electorate_;
  LeaseNode lease_;
  Duration now_{}, started_{}, deadline_{}, aside_until_{}, next_roll_call_{};
  Holder holder_;
  std::string told_trouble_;
  bool stands_ = false, hurries_ = false;

  // From asking until the release.
  std::optional<Duration> asking_since_;
  lease::Token term_ = 0;  ///< Once work may have begun under it.
  bool ending_ = false, has_lapsed_ = false, outranked_ = false;
};

}  // namespace

std::unique_ptr<Tenure> Tenure::make(const NodeOptions& options, const NodeId& id, Host host) {
  return std::make_unique<LiveTenure>(options, id, std::move(host));
}

}  // namespace elect::live
