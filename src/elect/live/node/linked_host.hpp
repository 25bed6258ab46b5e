#pragma once

#include <fmt/format.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "elect/link/station.hpp"
#include "elect/live/node/participant.hpp"
#include "elect/live/transport/switchboard.hpp"
#include "elect/support/error.hpp"

namespace elect::live {

/// What neighbours must have in common: the fewest members, and whether there are voters.
inline constexpr std::size_t term_count = 2;

std::string explain(const link::Refusal& refusal);

/// The part of a link::Station's host that is the same for every protocol: its links are the switchboard's.
template <class Host, class Protocol, class Endpoint>
class LinkedHost : public Participant, protected Switchboard::Client {
 public:
  void post(std::function<void()> task) override { board_.post(std::move(task)); }
  void stop() override {
    post([this] { board_.stop(); });
  }
  Overview overview() const override { return {.links = board_.links()}; }
  void reconfigure(const NodeOptions& /*options*/) override {
    throw InputError("only steady can be reconfigured");
  }

  Protocol& protocol() { return protocol_; }
  auto& station_state() { return station_state_; }
  Port degree() const { return board_.degree(); }
  Endpoint& endpoint(Port port) { return endpoints_[port]; }
  std::array<std::uint32_t, term_count> terms() const {
    return {options_.min_members, options_.is_exclusive()};
  }
  link::Timing timing() const { return {wrapped(options_.heartbeat), wrapped(options_.timeout)}; }
  static std::uint32_t random() { return system_random<std::uint32_t>(); }
  static bool has_room(Port /*port*/, std::size_t /*bytes*/) { return true; }
  void write(Port port, link::Bytes bytes) { board_.write(port, bytes); }
  void refused(Port port, const link::Refusal& refusal) { board_.hang_up(port, explain(refusal)); }
  void link_up(Port port) { board_.link_is_up(port); }

  void link_down(Port port, link::Down why) {
    if (why == link::Down::timeout) board_.hang_up(port, "it fell silent");
    if (why == link::Down::neighbour) board_.hang_up(port, "it gave up the link");
  }

 protected:
  auto station() { return link::Station<Protocol, Host>(static_cast<Host&>(*this)); }
  link::Milliseconds now() const { return wrapped(board_.now()); }

  void start() {
    observer_.changed({});
    station().start(now());
  }

  /// Runs a handler on the links' thread.
  void order_step_down(auto handler) {
    board_.post([this, handler] {
      observer_.stepping_down();
      station().command(handler, now());
    });
  }

  void on_carrier(Port port, bool present) override { station().carrier(port, present, now()); }
  void on_bytes(Port port, link::Bytes bytes) override { station().receive(port, bytes, now()); }
  void log(const std::string& line) override { observer_.log(line); }

  Duration on_turn() override {
    station().tick(now());
    return Duration(station().due_in(now()));
  }

  NodeOptions options_;
  Observer observer_;
  NodeId id_;
  Switchboard board_;

 private:
  friend Host;

  LinkedHost(const NodeOptions& options, Observer observer, Port spare_ports, Protocol protocol = {})
      : options_(options),
        observer_(std::move(observer)),
        id_{system_random<decltype(NodeId::random)>(), Name::of(options.name)},
        board_(options, id_, spare_ports, *this),
        protocol_(std::move(protocol)),
        endpoints_(board_.degree()) {}

  static link::Milliseconds wrapped(Duration time) { return static_cast<link::Milliseconds>(time.count()); }

  Protocol protocol_;
  link::StationState<Protocol, std::vector<link::Timer>> station_state_;
  std::vector<Endpoint> endpoints_;
};

}  // namespace elect::live
