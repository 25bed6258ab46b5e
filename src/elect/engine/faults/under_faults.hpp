#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "elect/engine/faults/notice.hpp"
#include "elect/protocol/look.hpp"

namespace elect {

/// Puts a protocol for changing networks on a machine that crashes and links that fail.
///
/// It is itself a protocol, whose timers are the notices of the node's script. So the simulator meets
/// each fault at its time, and the checker at every moment.
template <class Protocol>
struct UnderFaults {
  template <class Kind>
  struct InSession {
    static constexpr const char* name = Kind::name;
    Kind election;
    LinkSession session = no_session;
    ELECT_FIELDS(election, session)
  };

  template <class... Kinds>
  static Messages<InSession<Kinds>...> in_sessions(const Messages<Kinds...>&);

  struct PortState {
    PortStateOf<Protocol> election;
    LinkSession session = no_session;
    ELECT_FIELDS(election, session)
  };

  static constexpr Assumptions assumes = Protocol::assumes;
  static constexpr bool meets_faults = true;
  using Message = decltype(in_sessions(typename Protocol::Message{}));
  using Settings = SettingsOf<Protocol>;

  Protocol election;
  bool on = false;
  std::uint32_t noticed = 0;
  LinkSession oldest_session = 0;  ///< Earlier ones ended with a crash.
  LinkSession heirs_session = 0;   ///< The earliest that the node may hear after it has next lost its memory.
  ELECT_FIELDS(election, on, noticed, oldest_session, heirs_session)

  Rule on_start(auto& node) {
    const NodeScript& script = node.script();
    for (const FaultNotice& notice : script.notices) node.set_timer(notice.time);
    if (!script.starts_on) return {"is off"};
    auto machine = linked(node);
    for (Port port = 0; port < node.degree(); ++port) {
      if (std::ranges::binary_search(script.starts_down, port)) continue;
      node.port(port).session = first_session;
      election.begin_linked(machine, port);
    }
    return boot(node);
  }

  Rule on_timer(auto& node) {
    const FaultNotice& notice = node.script().notices[noticed++];
    node.report(notice);
    if (notice.wipes()) {
      election = {};
      on = false;
      for (Port port = 0; port < node.degree(); ++port) node.port(port) = {};
    }
    auto machine = linked(node);
    switch (notice.kind) {
      case FaultNotice::Kind::down:
      case FaultNotice::Kind::up:
        node.port(notice.port).session = notice.session;
        [[fallthrough]];
      case FaultNotice::Kind::repeat:
        return election.on_link(machine, notice.port, node.port(notice.port).session != no_session);
      case FaultNotice::Kind::crash:
        oldest_session = notice.session;
        return {"forgets everything"};
      case FaultNotice::Kind::boot:
      case FaultNotice::Kind::reset:
        return boot(node);
      case FaultNotice::Kind::rotate:
        return election.on_rotate(machine);
      case FaultNotice::Kind::resign:
        return election.on_resign(machine);
      case FaultNotice::Kind::reelect:
        break;
    }
    return election.on_reelect(machine);
  }

  Rule on_message(auto& node, Port in, const auto& message) {
    if (message.session != node.port(in).session) return {lost_rule};
    auto machine = linked(node);
    return election.on_message(machine, in, message.election);
  }

  /// The protocol's promise holds only for as long as its memory does.
  bool is_stale(const auto& message) const {
    return message.session < oldest_session ||
           (on && message.session < heirs_session && declares_stale(election, message.election));
  }

  Look look(auto& node) const {
    auto machine = linked(node);
    return on ? look_of(election, machine) : Look{.faded = "off"};
  }

  bool announces_on(auto& /*node*/, Port /*port*/, std::uint32_t /*steps*/) const { return false; }

 private:
  template <class Node>
  struct Linked : Node {
    PortStateOf<Protocol>& port(Port port) const { return Node::port(port).election; }
    void send(Port port, const auto& message) const { Node::send(port, wrap(port, message)); }
    void announce(Port port, const auto& message) const { Node::announce(port, wrap(port, message)); }

    template <class Kind>
    InSession<Kind> wrap(Port port, const Kind& message) const {
      return {message, Node::port(port).session};
    }
  };

  template <class Node>
  static Linked<Node> linked(const Node& node) {
    return {node};
  }

  Rule boot(auto& node) {
    const auto ahead = std::span(node.script().notices).subspan(noticed);
    const auto wipe = std::ranges::find_if(ahead, &FaultNotice::wipes);
    heirs_session = wipe == ahead.end()                      ? UINT32_MAX
                    : wipe->kind == FaultNotice::Kind::crash ? wipe->session
                                                             : 0;
    on = true;
    auto machine = linked(node);
    return election.on_start(machine);
  }
};

}  // namespace elect
