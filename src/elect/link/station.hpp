// Runs a protocol over real links. A Host owns all the state, and has these members:
//
//   Protocol& protocol()
//   Port degree()                               fixed from `start` on
//   PortStateOf<Protocol>& port(Port)
//   Endpoint<...>& endpoint(Port)
//
//   Id identity()                               these five may return references, and never change
//   double weight()                             finite, and not negative. An integer type needs no libm
//   SettingsOf<Protocol> settings()
//   std::array<std::uint32_t, N> terms()        the settings that neighbours must share
//   Timing timing()
//   std::uint32_t random()                      fresh bits, different at every boot
//   std::uint64_t first_draw()                  `draw_wide(host)`, drawn once before all else
//   token_identity()                            only for a Reelection with a TokenId of its own
//
//   bool has_room(Port, std::size_t bytes)      if not, the frame is tried again later
//   void write(Port, Bytes)                     one frame: copy it. One that is dropped is sent again
//   void link_up(Port)                          these two alternate, and come before the protocol hears
//   void link_down(Port, Down why)
//   void refused(Port, const Refusal&)          once for each cause, until the link or carrier changes
//   void report(const Standing<Id>&)
//   void fail(const char* why)                  may return
//
// No member may call into the same node's station, not even `write` when it finds the connection
// closed. Note the event, and pass it on once the station's call has returned.
#pragma once

#include <algorithm>
#include <cstdint>

#include "elect/link/endpoint.hpp"
#include "elect/protocol/actions.hpp"
#include "elect/protocol/protocol.hpp"

namespace elect::link {

/// Only a pointer to the host, so make one whenever it is needed. Ports must be below `degree()`.
template <class Protocol, class Host>
class Station {
 public:
  /// What the protocol's handlers get.
  class Node {
   public:
    explicit Node(Host& host) : host_(&host) {}

    Port degree() const { return host_->degree(); }
    decltype(auto) identity() const { return host_->identity(); }
    auto token_identity() const { return host_->token_identity(); }
    auto weight() const { return host_->weight(); }
    decltype(auto) settings() const { return host_->settings(); }
    PortStateOf<Protocol>& port(Port port) const { return host_->port(port); }
    std::uint32_t random(Draw /*draw*/) const { return host_->random(); }
    void announce(Port port, const auto& message) const { send(port, message); }
    void fail(const char* why) const { host_->fail(why); }

    template <class Kind>
    void send(Port port, const Kind& message) const {
      if (port >= degree()) return fail("the protocol sent on a port that does not exist");
      if (std::uint8_t* place = host_->endpoint(port).send(1 + wire::size_of<Kind>))
        wire::encode<typename Protocol::Message>(place, message);
    }

    template <class Id>
    void report(const Standing<Id>& standing) const {
      host_->report(standing);
    }

   private:
    Host* host_;
  };

  explicit Station(Host& host) : host_(&host) {}

  /// Call it first, and once. No port has a carrier yet.
  void start() const {
    Node node(*host_);
    host_->protocol().on_start(node);
  }

  /// Whether bytes can flow: a cable is in, or a connection is open. Repeats are harmless.
  void carrier(Port port, bool present, Milliseconds now) const {
    pass_on(port, host_->endpoint(port).carrier(*host_, port, present, now));
    transmit(now);
  }

  /// Takes bytes in pieces of any size.
  void receive(Port port, Bytes bytes, Milliseconds now) const {
    auto& endpoint = host_->endpoint(port);
    bool framed = false;
    for (const std::uint8_t byte : bytes) {
      const Change change = endpoint.take(*host_, port, byte, now);
      pass_on(port, change);
      if ((change == Change::message || change == Change::up_and_message) && !deliver(port))
        pass_on(port, endpoint.break_off(*host_, port, Refusal::Cause::invalid, now));
      framed = framed || byte == 0;
    }
    if (framed) transmit(now);
  }

  /// Sends heartbeats and finds silent neighbours. An early call does no harm.
  void tick(Milliseconds now) const {
    for (Port port = 0; port < host_->degree(); ++port)
      pass_on(port, host_->endpoint(port).tick(*host_, port, now));
    transmit(now);
  }

  /// How long `tick` can wait, or `never`. Any of the three calls above may shorten it.
  Milliseconds due_in(Milliseconds now) const {
    Milliseconds wait = never;
    for (Port port = 0; port < host_->degree(); ++port)
      wait = std::min(wait, host_->endpoint(port).due_in(host_->timing(), now));
    return wait;
  }

  /// `station.command([](auto& protocol, auto& node) { protocol.on_resign(node); }, now);`
  void command(auto&& call, Milliseconds now) const {
    Node node(*host_);
    call(host_->protocol(), node);
    transmit(now);
  }

 private:
  void transmit(Milliseconds now) const {
    for (Port port = 0; port < host_->degree(); ++port) host_->endpoint(port).transmit(*host_, port, now);
  }

  // Not inlined, so that its locals are off the stack when a message is delivered.
  [[gnu::noinline]] void pass_on(Port port, Change change) const {
    if (change == Change::none || change == Change::message) return;
    Node node(*host_);
    host_->protocol().on_link(node, port, change != Change::down);
  }

  bool deliver(Port in) const {
    return wire::decode<typename Protocol::Message>(host_->endpoint(in).message(),
                                                    [host = host_, in](const auto& message) {
                                                      Node node(*host);
                                                      host->protocol().on_message(node, in, message);
                                                    });
  }

  Host* host_;
};

}  // namespace elect::link
