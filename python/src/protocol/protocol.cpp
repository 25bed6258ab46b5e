// A Python class as a protocol like any other: announced, simulated and erased by the same templates.
#include "protocol.hpp"

#include <nanobind/stl/string.h>

#include <memory>

#include "elect/catalog/assumptions.hpp"
#include "elect/compose/announcement.hpp"
#include "elect/engine/erased.hpp"
#include "elect/engine/simulate/simulator.hpp"
#include "hosts.hpp"

namespace elect::python {
namespace {

struct Guest {
  // The class's own assumptions are known only at run time, and reach the runtimes in the Plan.
  static constexpr Assumptions assumes{.network = NetworkClass::polyominoid, .identities = true};

  struct Letter {
    static constexpr const char* name = "message";
    std::uint32_t number = 0;
    ELECT_FIELDS(number)
  };

  struct Settings {
    Host* run;
    Host* search;
  };

  using Message = Messages<Letter>;

  StateNumber state = no_state;
  bool searched = false;
  ELECT_FIELDS(state, searched)

  Rule on_start(auto& node) { return step(node, {Stimulus::start}); }
  Rule on_timer(auto& node) { return step(node, {Stimulus::timer}); }
  Rule on_message(auto& node, Port in, const Letter& letter) {
    return step(node, {Stimulus::message, in, letter.number});
  }

  static bool announces_on(auto& node, Port port, std::uint32_t /*steps*/) {
    return port == forward_port ||
           node.settings().run->protocol.assumes().network != NetworkClass::oriented_ring;
  }

 private:
  Rule step(auto& node, const Cause& cause) {
    Host& host = *(searched ? node.settings().search : node.settings().run);
    const Rule rule =
        host.step(state,
                  {node.degree(), node.identity(), [&node](Port port) { return node.direction(port); },
                   [&node](const Draw& draw) { return node.random(draw); }},
                  cause);
    for (Deed& deed : host.deeds) {
      switch (deed.kind) {
        case Deed::Kind::send:
          node.send(deed.port, Letter{host.post(std::move(deed.value))});
          break;
        case Deed::Kind::set_timer:
          node.set_timer(deed.delay);
          break;
        case Deed::Kind::lead:
          node.lead();
          break;
        case Deed::Kind::fail:
          node.fail(host.protocol.keep(deed.value));
      }
    }
    return rule;
  }
};

using AnnouncedGuest = Announced<Guest>;

/// Adds what `Instance` does for an erased protocol: it wakes nodes, and tells where an exception arose.
struct SimulatedGuest {
  static constexpr Assumptions assumes = Guest::assumes;
  static constexpr bool sees_runtime = true;
  using Message = AnnouncedGuest::Message;

  struct Settings : Guest::Settings {
    const Scenario* scenario;
    const std::uint64_t* trial;
  };

  AnnouncedGuest guest;
  bool started = false;

  Rule on_start(auto& node) {
    started = true;
    return noting_step(node, [&] { return guest.on_start(node); });
  }

  Rule on_timer(auto& node) {
    return noting_step(node, [&] { return guest.on_timer(node); });
  }

  Rule on_message(auto& node, Port in, const auto& message) {
    if (!started && node.settings().run->protocol.assumes().start != Start::initiators) on_start(node);
    return noting_step(node, [&] { return guest.on_message(node, in, message); });
  }

 private:
  static Rule noting_step(auto& node, const auto& step) {
    try {
      return step();
    } catch (const HandlerError& error) {
      error.note_step(*node.settings().scenario, *node.settings().trial, node.runtime().index,
                      node.runtime().now);
      throw;
    }
  }
};

class GuestEngine final : public Engine {
 public:
  GuestEngine(std::shared_ptr<ProtocolClass> protocol, const std::shared_ptr<const Scenario>& scenario,
              std::uint64_t message_bound)
      : protocol_(std::move(protocol)),
        host_(*protocol_, false),
        simulator_(scenario, {{&host_, nullptr}, scenario.get(), &trial_}, message_bound) {}

  const Outcome& run(std::uint64_t trial) override {
    trial_ = trial;
    simulator_.keep_going = keep_going;
    host_.clear();
    return simulator_.run(trial);
  }

 private:
  std::shared_ptr<ProtocolClass> protocol_;
  RunHost host_;
  std::uint64_t trial_ = 0;
  Simulator<SimulatedGuest> simulator_;
};

class ErasedGuest final : public Erased<AnnouncedGuest> {
 public:
  explicit ErasedGuest(std::shared_ptr<ProtocolClass> protocol)
      : Erased({&run_, &search_}),
        protocol_(std::move(protocol)),
        run_(*protocol_, true),
        search_(run_, held_bytes_) {
    description_.assumes = protocol_->assumes();
    description_.open = true;
  }

  Memory initial_state(Port degree) const override {
    Memory state = running_state(degree);
    guest(state).searched = true;
    return state;
  }

  Memory running_state(Port degree) const override { return Erased::initial_state(degree); }

  Rule on_start(Memory& state, Turn& turn) const override {
    visit(state, turn);
    return Erased::on_start(state, turn);
  }

  Rule on_message(Memory& state, Turn& turn, Port in, const Memory& message) const override {
    visit(state, turn);
    return Erased::on_message(state, turn, in, message);
  }

  Rule on_timer(Memory& state, Turn& turn) const override {
    visit(state, turn);
    return Erased::on_timer(state, turn);
  }

  std::size_t read_message(const Memory& message, Values& values) const override {
    const std::size_t kind = Erased::read_message(message, values);
    if (letter_in(message) == nullptr) return kind;
    const auto name = nb::cast<std::string>(ask("kind_of", run_.message(letter_in(message)->number)));
    // The first kind takes the place of Letter.
    const auto [entry, fresh] = kinds_.try_emplace(name, kinds_.empty() ? kind : description_.kinds.size());
    if (fresh)
      (entry->second == kind ? description_.kinds[kind] : description_.kinds.emplace_back()) = {name};
    return entry->second;
  }

  ShownFields show_state(const Memory& state) const override {
    return shown(ask("show_state", run_.object(view<AnnouncedGuest>(state).election.state)));
  }

  ShownFields show_message(const Memory& message) const override {
    if (letter_in(message) == nullptr)
      return description_.assumes.identities ? Erased::show_message(message) : ShownFields();
    return shown(ask("show_message", run_.message(letter_in(message)->number)));
  }

 private:
  static Guest& guest(Memory& state) { return protocol(state).election; }

  static const Guest::Letter* letter_in(const Memory& message) {
    return std::get_if<Guest::Letter>(&view<AnnouncedGuest::Message>(message));
  }

  static ShownFields shown(const nb::object& rows) {
    ShownFields fields;
    for (const nb::handle row : rows)
      fields.push_back(
          {nb::cast<std::string>(row[0]), nb::cast<std::string>(row[1]), nb::cast<std::string>(row[2])});
    return fields;
  }

  nb::object ask(const char* question, nb::handle value) const {
    return protocol_->declaration().attr(question)(value);
  }

  void visit(Memory& state, const Turn& turn) const {
    if (guest(state).searched) search_.visit(turn, guest(state).state);
  }

  std::shared_ptr<ProtocolClass> protocol_;
  mutable RunHost run_;
  mutable SearchHost search_;
  mutable std::unordered_map<std::string, std::size_t> kinds_;
};

Plan guest_plan(const std::shared_ptr<ProtocolClass>& protocol, const Request& request) {
  const auto bound = nb::cast<std::uint64_t>(protocol->declaration().attr("message_bound")(
      request.network.node_count(), request.network.edge_count(), request.scenario.initiators.count));
  return {.assumes = protocol->assumes(),
          .route = "as written",
          .message_bound = bound,
          .make_engine = [=](const std::shared_ptr<const Scenario>& scenario) -> std::unique_ptr<Engine> {
            return std::make_unique<GuestEngine>(protocol, scenario, bound);
          },
          .make_protocol = [=] { return std::make_shared<ErasedGuest>(protocol); }};
}

}  // namespace

Algorithm python_algorithm(nb::handle declaration) {
  const auto protocol = std::make_shared<ProtocolClass>(nb::borrow(declaration));
  return {.name = nb::cast<std::string>(protocol->declaration().attr("name")),
          .summary = "A protocol written in Python",
          .needs = describe(protocol->assumes()),
          .bound = "its message_bound",
          .reads = {.identities = protocol->assumes().identities, .weights = true},
          .plan = [protocol](const Request& request) { return guest_plan(protocol, request); }};
}

}  // namespace elect::python
