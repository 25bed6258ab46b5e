#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "elect/algorithms/lasting/steady.hpp"
#include "elect/live/lease/tenure.hpp"
#include "elect/live/node/linked_host.hpp"

namespace elect::live {
namespace {

using LiveSteady = Steady<NodeId>;
using AdvertEndpoint = link::Endpoint<wire::max_size<LiveSteady::Message>,
                                      link::LatestOutbox<LiveSteady::Message>, NodeId, term_count>;

class SteadyHost final : public LinkedHost<SteadyHost, LiveSteady, AdvertEndpoint> {
 public:
  SteadyHost(const NodeOptions& options, Observer observer)
      : LinkedHost(options, std::move(observer), unlisted_neighbours), ports_(degree()) {
    settings_.min_members.value = options.min_members;
    settings_.grace.value = static_cast<double>(options.grace.count());
    if (options.is_exclusive()) {
      tenure_ = Tenure::make(options, id_,
                             {degree(), [this](Port port, link::Bytes note) { board_.send_note(port, note); },
                              observer_.log, observer_.renewed, observer_.outranked});
    }
    weight_ = due_weight();
  }

  void run() override {
    if (tenure_) tenure_->start();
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

  void set_drained(bool drained) override {
    post([this, drained] { options_.drained = drained; });
  }

  void term_is_over(std::uint64_t token) override {
    if (tenure_) post([this, token] { tenure_->term_is_over(token); });
  }

  Overview overview() const override {
    return {published_, board_.links(), tenure_ ? std::optional(tenure_->voting()) : std::nullopt,
            objection()};
  }

  void reconfigure(const NodeOptions& options) override {
    if (options.is_exclusive() != options_.is_exclusive())
      throw InputError("voters can be given or left out only at the start");
    board_.require_room(options);
    if (tenure_) tenure_->reconfigure(options);
    board_.reconfigure(options);
    options_.weight = options.weight;
    options_.priority = options.priority;
    for (Port port = 0; port < degree(); ++port) tell_if_empty(port);
  }

  LiveSteady::PortState& port(Port port) { return ports_[port]; }
  const NodeId& identity() const { return id_; }
  double weight() const { return weight_; }
  const LiveSteady::Settings& settings() const { return settings_; }
  void fail(const char* why) { log(why); }

  void report(const Standing<NodeId>& standing) {
    has_result_ = true;
    Status status{state_of(standing.role), standing.epoch, standing.leader.name.text(), standing.members};
    if (standing.settled && standing.role == Role::undecided) {
      status.reason = standing.members < options_.min_members
                          ? fmt::format("fewer than {} members", options_.min_members)
                          : "no member stands: each has weight 0, or is drained or unwell";
    }
    if (tenure_ && status.members != status_.members) tenure_->hurry();
    status_ = status;
    leader_ = standing.leader;
    publish();
  }

 private:
  /// Holders of the key that list this node, but are not listed by it.
  static constexpr Port unlisted_neighbours = 64;

  std::string objection() const {
    if (options_.drained) return "it is drained";
    if (options_.weight == 0) return "its weight is 0";
    return tenure_ ? tenure_->objection() : "";
  }

  /// Each step of priority is a factor that no weight or luck can make up.
  double due_weight() const {
    return objection().empty() ? std::ldexp(options_.weight, 80 * static_cast<int>(options_.priority)) : 0;
  }

  void publish() {
    const Status status = tenure_ ? tenure_->vouch_for(status_, leader_) : status_;
    if (std::exchange(published_, status) != status) observer_.changed(status);
  }

  Duration on_turn() override {
    if (std::exchange(weight_, due_weight()) != weight_)
      station().command([](LiveSteady& protocol, auto& node) { protocol.on_weight(node); }, now());
    const Duration wait = LinkedHost::on_turn();
    if (!tenure_) return wait;
    const Duration lease_wait = tenure_->on_turn(status_.state == State::leader, weight_ != 0);
    publish();
    return std::min(wait, lease_wait);
  }

  void on_note(Port port, link::Bytes note) override {
    if (tenure_) tenure_->on_note(port, note);
  }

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
    if (!board_.is_listed(port) && (port != 0 || board_.lists_any()))
      station().command([port](LiveSteady& protocol, auto& node) { protocol.on_empty(node, port); });
  }

  std::unique_ptr<Tenure> tenure_;
  double weight_ = 0;
  Status status_, published_;  ///< As `steady` has it, and as users do.
  NodeId leader_;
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
