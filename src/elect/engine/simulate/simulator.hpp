#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "elect/engine/outcome.hpp"
#include "elect/engine/random.hpp"
#include "elect/engine/scenario.hpp"
#include "elect/engine/simulate/event_queue.hpp"
#include "elect/engine/simulate/node_store.hpp"
#include "elect/protocol/validation.hpp"

namespace elect {

/// The discrete-event simulator.
template <class Protocol>
class Simulator final : public Engine {
  using Header = NodeStore::Header;
  using Message = typename Protocol::Message;
  using PortState = PortStateOf<Protocol>;
  static constexpr std::size_t port_bytes = std::is_empty_v<PortState> ? 0 : sizeof(PortState);

  struct Event {
    double time;
    NodeStore::Address target;
    Port in;  ///< `no_port` for a timer.
    Message message;
  };

 public:
  /// A run stops well past `message_bound`, so that an endless protocol fails instead of hanging.
  Simulator(std::shared_ptr<const Scenario> scenario, const SettingsOf<Protocol>& settings,
            std::uint64_t message_bound)
      : scenario_(std::move(scenario)),
        settings_(settings),
        max_events_(4 * (scenario_->message_limit(message_bound) + scenario_->network->edge_count()) +
                    1'000'000),
        fifo_(!scenario_->reorder),
        randomness_(scenario_->seed),
        delays_(scenario_->delay),
        store_(*scenario_->network, sizeof(Protocol), port_bytes),
        queue_(store_.prefetcher()) {}

  [[gnu::flatten]] const Outcome& run(std::uint64_t trial) override {
    reset(trial);
    for (const NodeIndex initiator : initiators_) {
      Node node(this, store_.header(store_.address(initiator)));
      start(node);
    }
    std::uint64_t events = 0;
    while (const Event* next = queue_.pop()) {
      const Event event = *next;
      Node node(this, store_.header(event.target));
      ++events;
      if (events % events_between_checks == 0 && !may_go_on(node, events)) [[unlikely]] {
        break;
      }
      if constexpr (requires { Protocol::meets_faults; }) note_faults_up_to(event.time);
      if (event.in == no_port) [[unlikely]] {
        ring_timer(node.protocol(), node);
        continue;
      }
      if (Protocol::assumes.start != Start::initiators && !node.header_->started) start(node);
      deliver(node.protocol(), node, event.in, event.message);
    }
    if (named_leader_ && *named_leader_ != outcome_.leader_identity) outcome_.misinformed = first_follower_;
    return outcome_;
  }

 private:
  static constexpr std::uint64_t events_between_checks = 1 << 20;

  /// What a handler sees of the simulation.
  class Node {
   public:
    Node(Simulator* simulator, Header* header) : simulator_(simulator), header_(header) {}

    Port degree() const { return header_->degree; }

    double weight() const { return scenario().weight(header_->index); }
    const SettingsOf<Protocol>& settings() const { return simulator_->settings_; }

    Identity identity() const {
      require_identities<Protocol>();
      return header_->identity;
    }

    Direction direction(Port port) const {
      require_directions<Protocol>();
      return has(port) ? scenario().network->direction(header_->index, port) : Direction::east;
    }

    PortState& port(Port port) const {
      if (!has(port)) return simulator_->spare_port_;
      return reinterpret_cast<PortState*>(NodeStore::port_states(header_, sizeof(Protocol)))[port];
    }

    std::uint32_t random(const Draw& draw) const {
      return random_bits(simulator_->trial_key_, simulator_->randomness_.place_key(header_->index, draw));
    }

    void send(Port port, const auto& message) const {
      ++outcome().messages;
      transmit(port, message);
    }

    void announce(Port port, const auto& message) const {
      ++outcome().announcements;
      transmit(port, message);
    }

    void set_timer(double delay) const {
      if (!is_valid_timer(delay)) return fail(invalid_timer);
      simulator_->queue_.push(
          {simulator_->queue_.now() + delay, simulator_->store_.address(header_->index), no_port, {}});
    }

    void lead(const Victory& victory = {}) const {
      if (!take(Role::leader)) return;
      if (outcome().leader != no_node) {
        outcome().second_leader = header_->index;
        return;
      }
      outcome().leader = header_->index;
      outcome().leader_identity = header_->identity;
      outcome().last_port = victory.last_port;
      outcome().duration = victory.duration == Victory::now ? simulator_->queue_.now() : victory.duration;
    }

    void follow(Nothing /*anonymous leader*/) const {
      if (take(Role::follower)) ++outcome().followers;
    }

    void follow(Identity leader) const {
      if (!simulator_->named_leader_) {
        simulator_->named_leader_ = leader;
        simulator_->first_follower_ = header_->index;
      }
      if (leader != *simulator_->named_leader_) outcome().misinformed = header_->index;
      follow(Nothing{});
    }

    void fail(const char* reason) const {
      if (outcome().complaint != nullptr) return;
      outcome().complaint = reason;
      outcome().complainer = header_->index;
    }

    void count(unsigned column, unsigned phase) const {
      ++outcome().counts[std::min(phase, max_count_phases - 1)][column % max_count_columns];
    }

    const NodeScript& script() const { return scenario().faults->scripts[header_->index]; }

    void report(const NodeReport& report) const {
      outcome().log.push_back({simulator_->queue_.now(), header_->index, report});
    }

    struct Runtime {
      NodeIndex index;
      double now;
      DelayStream& delays;
    };

    /// What no real node knows, for a stand-in that runs other protocols.
    Runtime runtime() const
      requires requires { Protocol::sees_runtime; }
    {
      return {header_->index, simulator_->queue_.now(), simulator_->delays_};
    }

   private:
    friend Simulator;

    bool has(Port port) const {
      if (port < degree()) [[likely]] {
        return true;
      }
      fail(missing_port);
      return false;
    }

    const Scenario& scenario() const { return *simulator_->scenario_; }
    Outcome& outcome() const { return simulator_->outcome_; }
    Protocol& protocol() const { return *reinterpret_cast<Protocol*>(NodeStore::state(header_)); }

    /// Returns whether the role is new.
    bool take(Role role) const {
      outcome().finish_time = simulator_->queue_.now();
      const Role before = std::exchange(header_->role, role);
      if (before != role && before != Role::undecided) fail(changed_role);
      return before != role;
    }

    void transmit(Port port, const auto& message) const {
      if (!has(port)) return;
      NodeStore::Channel& channel = NodeStore::channels(header_, sizeof(Protocol))[port];
      double arrival = simulator_->queue_.now() + simulator_->delays_.next();
      if (simulator_->fifo_) channel.last_arrival = arrival = std::max(arrival, channel.last_arrival);
      simulator_->queue_.push({arrival, channel.target, channel.in, as_message<Protocol>(message)});
    }

    Simulator* simulator_;
    Header* header_;
  };

  [[gnu::noinline]] bool may_go_on(Node node, std::uint64_t events) {
    if (events > max_events_) node.fail("the run does not seem to end");
    outcome_.abandoned = keep_going && !keep_going();
    return events <= max_events_ && !outcome_.abandoned;
  }

  void note_faults_up_to(double time) {
    if (!scenario_->faults) return;
    const std::vector<Fault>& faults = scenario_->faults->faults;
    std::vector<std::uint64_t>& sent = outcome_.sent_before_fault;
    while (sent.size() < faults.size() && faults[sent.size()].time <= time) sent.push_back(outcome_.sent());
  }

  static void start(Node& node) {
    node.header_->started = true;
    node.protocol().on_start(node);
  }

  [[gnu::noinline]] void reset(std::uint64_t trial) {
    outcome_ = {};
    named_leader_.reset();
    trial_key_ = randomness_.trial_key(trial);
    delays_.restart(randomness_.seed_of(Randomness::Stream::delays, trial));
    if (Protocol::assumes.identities) scenario_->draw_identities(trial, identities_);
    scenario_->draw_initiators(trial, initiators_);
    const double mean_delay = scenario_->delay.mean();
    queue_.restart(initiators_.size(), mean_delay > 0 ? mean_delay : 1);

    for (NodeIndex index = 0; index < scenario_->network->node_count(); ++index) {
      Header* header = store_.header(store_.address(index));
      *header = {index, header->degree, Protocol::assumes.identities ? identities_[index] : 0};
      new (NodeStore::state(header)) Protocol{};
      for (Port port = 0; port < header->degree; ++port) {
        NodeStore::channels(header, sizeof(Protocol))[port].last_arrival = 0;
        if constexpr (port_bytes != 0) new (&Node(this, header).port(port)) PortState{};
      }
    }
  }

  std::shared_ptr<const Scenario> scenario_;
  SettingsOf<Protocol> settings_;
  std::uint64_t max_events_;
  bool fifo_;
  Randomness randomness_;
  Key trial_key_{};
  DelayStream delays_;
  NodeStore store_;
  EventQueue<Event, NodeStore::Prefetcher> queue_;
  Outcome outcome_;
  std::optional<Identity> named_leader_;  ///< By the first follower, which may be ahead of the leader.
  NodeIndex first_follower_ = no_node;
  PortState spare_port_{};
  std::vector<Identity> identities_;
  std::vector<NodeIndex> initiators_;
};

}  // namespace elect
