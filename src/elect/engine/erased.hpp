#pragma once

#include <memory>
#include <new>

#include "elect/engine/any_protocol.hpp"

namespace elect {

/// A compiled protocol behind the AnyProtocol interface.
template <class Protocol>
class Erased : public AnyProtocol {
  using Message = typename Protocol::Message;
  using PortState = PortStateOf<Protocol>;
  static constexpr std::size_t state_words = words_for(sizeof(Protocol));

 public:
  explicit Erased(const SettingsOf<Protocol>& settings)
      : AnyProtocol({Protocol::assumes, schema_of<Protocol>(), schema_of<PortState>(), kinds_of(Message{})}),
        settings_(settings) {}

  Memory initial_state(Port degree) const override {
    Memory state(state_words + words_for((degree + 1) * sizeof(PortState)));
    new (state.data()) Protocol{};
    std::uninitialized_value_construct_n(ports(state), degree + 1);
    return state;
  }

  Rule on_start(Memory& state, Turn& turn) const override {
    RecordingNode<Protocol> node(turn, ports(state), settings_);
    return protocol(state).on_start(node);
  }

  Rule on_message(Memory& state, Turn& turn, Port in, const Memory& message) const override {
    RecordingNode<Protocol> node(turn, ports(state), settings_);
    return deliver(protocol(state), node, in, view<Message>(message));
  }

  Rule on_timer(Memory& state, Turn& turn) const override {
    RecordingNode<Protocol> node(turn, ports(state), settings_);
    return ring_timer(protocol(state), node);
  }

  bool is_stale(const Memory& state, const Memory& message) const override {
    return std::visit([&](const auto& kind) { return declares_stale(view<Protocol>(state), kind); },
                      view<Message>(message));
  }

  Look look(const Memory& state, Turn& turn) const override {
    RecordingNode<Protocol> node(turn, ports(const_cast<Memory&>(state)), settings_);
    return look_of(view<Protocol>(state), node);
  }

  std::vector<Port> tree_ports(const Memory& state, Turn& turn) const override {
    RecordingNode<Protocol> node(turn, ports(const_cast<Memory&>(state)), settings_);
    std::vector<Port> found;
    for (Port port = 0; port < turn.degree; ++port) {
      if (view<Protocol>(state).announces_on(node, port, 0)) found.push_back(port);
    }
    return found;
  }

  void read_state(const Memory& state, Values& values) const override {
    append_values(view<Protocol>(state), values);
  }

  void read_port(const Memory& state, Port port, Values& values) const override {
    append_values(reinterpret_cast<const PortState*>(state.data() + state_words)[port], values);
  }

  std::size_t read_message(const Memory& message, Values& values) const override {
    std::visit([&](const auto& kind) { append_values(kind, values); }, view<Message>(message));
    return view<Message>(message).index();
  }

 protected:
  template <class Value>
  static const Value& view(const Memory& memory) {
    return *reinterpret_cast<const Value*>(memory.data());
  }

  static Protocol& protocol(Memory& state) { return *reinterpret_cast<Protocol*>(state.data()); }

 private:
  template <class... Kinds>
  static std::vector<MessageKind> kinds_of(const Messages<Kinds...>& /*any*/) {
    return {{Kinds::name, schema_of<Kinds>()}...};
  }

  static PortState* ports(Memory& state) { return reinterpret_cast<PortState*>(state.data() + state_words); }

  SettingsOf<Protocol> settings_;
};

}  // namespace elect
