#include "elect/live/node/participant.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "elect/algorithms/lasting/reelection.hpp"
#include "elect/link/station.hpp"
#include "elect/live/transport/switchboard.hpp"

namespace elect::live {
namespace {

using Protocol = Reelection<NodeId>;
using Endpoint =
    link::Endpoint<wire::max_size<Protocol::Message>, link::Outbox<std::vector<std::uint8_t>>, NodeId>;

std::string explain(const link::Refusal& refusal) {
  using Cause = link::Refusal::Cause;
  switch (refusal.cause) {
    case Cause::version:
      return Introduction::other_version(refusal.theirs);
    case Cause::settings:
      return fmt::format("it has --min-members {}, and this node {}", refusal.theirs, refusal.ours);
    case Cause::layout:
      return fmt::format("its greeting has {} bytes, not {}", refusal.theirs, refusal.ours);
    case Cause::own_identity:
    case Cause::shared_seed:
      return "it draws the same random numbers as this node";
    case Cause::unanswered:
      return "it does not hear this node";
    case Cause::backlog:
    case Cause::queue_full:
      return "it does not keep up with what it is sent";
    case Cause::noise:
    case Cause::lossy:
    case Cause::invalid:
      break;
  }
  return "it sent an invalid frame";
}

class Host final : public Participant, Switchboard::Client {
 public:
  Host(const NodeOptions& options, Observer observer)
      : options_(options),
        observer_(std::move(observer)),
        id_{system_random<decltype(NodeId::random)>(), Name::of(options.name)},
        board_(options, id_, *this),
        ports_(board_.degree()),
        endpoints_(board_.degree()) {}

  void run() override {
    begin_grace();
    for (Port port = 0; port < board_.listed(); ++port) awaited_[port] = {};
    if (awaited_.empty()) awaited_[no_port] = {};  // A node that lists nobody cannot know who will call.
    station_.start();
    board_.run();
  }

  void step_down(StepDown how) override {
    board_.post([this, how] {
      observer_.stepping_down();
      station_.command(
          [how](Protocol& protocol, auto& node) {
            how == StepDown::rotate ? protocol.on_rotate(node) : protocol.on_resign(node);
          },
          now());
    });
  }

  void stop() override { board_.stop(); }

  // What link::Station asks of its host.
  Protocol& protocol() { return protocol_; }
  Port degree() const { return board_.degree(); }
  EpochPort& port(Port port) { return ports_[port]; }
  Endpoint& endpoint(Port port) { return endpoints_[port]; }
  const NodeId& identity() const { return id_; }
  double weight() const { return options_.weight; }
  Protocol::Settings settings() const { return {options_.min_members}; }
  std::array<std::uint32_t, 1> terms() const { return {options_.min_members}; }
  link::Timing timing() const { return {wrapped(options_.heartbeat), wrapped(options_.timeout)}; }
  static std::uint32_t random() { return system_random<std::uint32_t>(); }
  std::uint64_t first_draw() const { return id_.random[0]; }
  static bool has_room(Port /*port*/, std::size_t /*bytes*/) { return true; }
  void write(Port port, link::Bytes bytes) { board_.write(port, bytes); }
  void refused(Port port, const link::Refusal& refusal) { board_.hang_up(port, explain(refusal)); }

  void link_up(Port port) { board_.link_is_up(port); }

  void link_down(Port port, link::Down why) {
    if (why == link::Down::timeout) board_.hang_up(port, "it fell silent");
    if (why == link::Down::neighbour) board_.hang_up(port, "it gave up the link");
  }

  void report(const Standing<NodeId>& standing) {
    Status status{.epoch = standing.epoch};
    if (!standing.settled) {
      if (standing.role != Role::leader) observer_.changed(status);
      return;
    }
    if (standing.role == Role::follower && grace_ends_) meet_leader(standing.epoch);
    status.members = standing.members;
    if (standing.role != Role::undecided) {
      status.state = standing.role == Role::leader ? State::leader : State::follower;
      status.leader = standing.leader.name.text();
    } else if (standing.members < options_.min_members) {
      status.reason = fmt::format("fewer than {} members", options_.min_members);
    } else {
      status.reason = "every member has weight 0";
    }
    observer_.changed(status);
  }

  void fail(const char* why) {
    if (retry_at_) return;
    log(fmt::format("the election failed, and will be repeated: {}", why));
    retry_at_ = board_.now() + options_.timeout;
  }

 private:
  static link::Milliseconds wrapped(Duration time) { return static_cast<link::Milliseconds>(time.count()); }
  link::Milliseconds now() const { return wrapped(board_.now()); }

  void on_carrier(Port port, bool present) override {
    if (awaited_.contains(port)) awaited_[port] = {};  // Nothing on a new connection is old.
    station_.carrier(port, present, now());
  }

  void on_bytes(Port port, link::Bytes bytes) override {
    station_.receive(port, bytes, now());
    const auto awaited = awaited_.find(port);
    if (awaited != awaited_.end() && endpoints_[port].is_up() && board_.now() >= awaited->second)
      awaited_.erase(awaited);
  }

  void log(const std::string& line) override { observer_.log(line); }

  // A follower that wakes to find all its links closed would lead itself until they are back.
  void on_stall() override {
    begin_grace();
    stalled_in_ = protocol_.epoch;
    for (Port port = 0; port < degree(); ++port) {
      // What comes at once may have waited in a buffer, with the connection's end behind it.
      if (endpoints_[port].is_up() || awaited_.contains(port))
        awaited_[port] = board_.now() + options_.heartbeat;
    }
  }

  Duration on_turn() override {
    station_.tick(now());
    if (grace_ends_ && (awaited_.empty() || board_.now() >= *grace_ends_)) {
      end_grace();
      station_.command([](Protocol& protocol, auto& node) { protocol.on_ready(node); }, now());
    }
    if (retry_at_ && board_.now() >= *retry_at_) {
      retry_at_.reset();
      station_.command([](Protocol& protocol, auto& node) { protocol.on_reelect(node); }, now());
    }
    const Duration due(station_.due_in(now()));
    return grace_ends_ ? std::min(due, *grace_ends_ - board_.now()) : due;
  }

  void begin_grace() {
    protocol_.newcomer = protocol_.reign == 0;
    grace_ends_ = board_.now() + options_.grace;
  }

  void end_grace() {
    grace_ends_.reset();
    awaited_.clear();
  }

  /// No election ends without this node, so only the result of a later epoch is surely news after a stall.
  void meet_leader(EpochNumber epoch) {
    protocol_.newcomer = epoch <= stalled_in_;
    if (!protocol_.newcomer) end_grace();
  }

  NodeOptions options_;
  Observer observer_;
  NodeId id_;
  Switchboard board_;
  Protocol protocol_;
  std::vector<EpochPort> ports_;
  std::vector<Endpoint> endpoints_;
  link::Station<Protocol, Host> station_{*this};
  std::optional<Duration> grace_ends_, retry_at_;
  std::map<Port, Duration> awaited_;  ///< In the grace, each with the time from which bytes prove its link.
  EpochNumber stalled_in_ = 0;
};

}  // namespace

std::unique_ptr<Participant> Participant::make(const NodeOptions& options, Observer observer) {
  options.validate();
  return std::make_unique<Host>(options, std::move(observer));
}

}  // namespace elect::live
