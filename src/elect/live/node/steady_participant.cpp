#include <algorithm>
#include <map>
#include <vector>

#include "elect/algorithms/lasting/steady.hpp"
#include "elect/live/node/linked_host.hpp"

namespace elect::live {
namespace {

using LiveSteady = Steady<NodeId>;
using AdvertEndpoint =
    link::Endpoint<wire::max_size<LiveSteady::Message>, link::LatestOutbox<LiveSteady::Message>, NodeId>;

class SteadyHost final : public LinkedHost<SteadyHost, LiveSteady, AdvertEndpoint> {
 public:
  SteadyHost(const NodeOptions& options, Observer observer)
      : LinkedHost(options, std::move(observer), unlisted_neighbours), ports_(degree()) {
    settings_.min_members.value = options.min_members;
    settings_.grace.value = static_cast<double>(options.grace.count());
  }

  void run() override {
    start();
    for (Port port = 0; port < degree(); ++port) tell_if_empty(port);
    board_.run();
  }

  bool can_step_down() const override { return true; }

  void step_down(StepDown how) override {
    order_step_down([how](LiveSteady& protocol, auto& node) {
      how == StepDown::rotate ? protocol.on_rotate(node) : protocol.on_resign(node);
    });
  }

  LiveSteady::PortState& port(Port port) { return ports_[port]; }
  const NodeId& identity() const { return id_; }
  double weight() const { return options_.weight; }
  const LiveSteady::Settings& settings() const { return settings_; }
  void fail(const char* why) { log(why); }

  void report(const Standing<NodeId>& standing) {
    has_result_ = true;
    Status status{state_of(standing.role), standing.epoch, standing.leader.name.text(), standing.members};
    if (standing.settled && standing.role == Role::undecided) {
      status.reason = standing.members < options_.min_members
                          ? fmt::format("fewer than {} members", options_.min_members)
                          : "every member has weight 0";
    }
    observer_.changed(status);
  }

 private:
  /// Holders of the key that list this node, but are not listed by it.
  static constexpr Port unlisted_neighbours = 64;

  void on_carrier(Port port, bool present) override {
    if (doubtful_.erase(port) != 0) {
      // The new grace may have ended on news that had waited in a buffer.
      lost_in_stall_ = true;
      begin_grace();
    }
    LinkedHost::on_carrier(port, present);
    if (!present) tell_if_empty(port);
  }

  void on_bytes(Port port, link::Bytes bytes) override {
    LinkedHost::on_bytes(port, bytes);
    const auto doubt = doubtful_.find(port);
    if (doubt == doubtful_.end() || board_.now() < doubt->second || !endpoint(port).is_up()) return;
    doubtful_.erase(doubt);
    if (doubtful_.empty() && !lost_in_stall_ && has_result_)
      station().command([](LiveSteady& protocol, auto& node) { protocol.on_ready(node); });
  }

  // A follower that wakes to find all its links closed would lead itself until they are back.
  void on_stall() override {
    lost_in_stall_ = false;
    for (Port port = 0; port < degree(); ++port) {
      // What comes at once may have waited in a buffer, with the connection's end behind it.
      if (endpoint(port).is_up()) doubtful_[port] = board_.now() + options_.heartbeat;
    }
    if (!doubtful_.empty()) begin_grace();
  }

  void begin_grace() {
    station().command([](LiveSteady& protocol, auto& node) { protocol.on_stall(node); }, now());
  }

  void tell_if_empty(Port port) {
    // A node that lists nobody cannot know who will call, so it waits for one.
    if (port >= std::max<Port>(board_.listed(), 1))
      station().command([port](LiveSteady& protocol, auto& node) { protocol.on_empty(node, port); });
  }

  LiveSteady::Settings settings_;
  std::vector<LiveSteady::PortState> ports_;
  std::map<Port, Duration> doubtful_;  ///< After a stall, each with the time from which bytes prove its link.
  bool lost_in_stall_ = false, has_result_ = false;
};

}  // namespace

std::unique_ptr<Participant> make_steady_participant(const NodeOptions& options,
                                                     Participant::Observer observer) {
  return std::make_unique<SteadyHost>(options, std::move(observer));
}

}  // namespace elect::live
