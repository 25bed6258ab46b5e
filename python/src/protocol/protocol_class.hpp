#pragma once

#include <array>
#include <functional>
#include <string>
#include <unordered_set>
#include <vector>

#include "elect/engine/handler_error.hpp"
#include "message_copier.hpp"

namespace elect::python {

/// One node's instance of the class.
struct Actor {
  nb::object object;
  std::uint32_t draws = 0;
};

/// What a handler is called for. `in` and `message` count only for a message.
struct Cause {
  Stimulus stimulus;
  Port in = no_port;
  std::uint32_t message = 0;
};

/// Something that a handler did, to be carried out once it has returned.
struct Deed {
  enum class Kind : std::uint8_t { send, set_timer, lead, fail };

  Kind kind;
  Port port = no_port;
  double delay = 0;
  nb::object value = nb::none();  ///< The message, or the reason.
};

/// What a handler may know.
struct Surroundings {
  Port degree;
  Identity identity;
  std::function<Direction(Port)> direction;
  std::function<std::uint32_t(const Draw&)> random;
};

/// An exception from a handler.
class Raised final : public nb::python_error, public HandlerError {
 public:
  Raised(nb::python_error&& error, const Cause& cause, std::string message)
      : nb::python_error(std::move(error)), HandlerError(cause.stimulus, cause.in, std::move(message)) {}

  void add_note(const std::string& note) const override;
};

class ProtocolClass;

/// The `node` argument of a handler. It is dead once that has returned.
struct NodeHandle {
  struct Call {
    ProtocolClass& protocol;
    const Surroundings& surroundings;
    Actor& actor;
    std::vector<Deed>& deeds;
  };

  const Call* call = nullptr;
};

/// A user's class, and the calling of its handlers. Every use needs the GIL.
class ProtocolClass {
 public:
  /// From a `Declaration` of _declaration.py.
  explicit ProtocolClass(nb::object declaration);

  const nb::object& declaration() const { return declaration_; }
  const Assumptions& assumes() const { return assumes_; }
  bool has_timer() const { return has_timer_; }

  Actor new_actor() const { return {class_()}; }
  nb::object copy(nb::handle message) { return copier_.copy(message); }

  /// Fills `deeds`, and returns the rule: a string or None. Throws `Raised`.
  nb::object call(Actor& actor, const Surroundings& surroundings, const Cause& cause, nb::handle message,
                  std::vector<Deed>& deeds);

  /// A string as C text that lasts as long as this object; null for None.
  const char* keep(nb::handle text);

 private:
  nb::object declaration_;
  nb::object class_;
  Assumptions assumes_;
  bool has_timer_;
  std::array<nb::object, 3> handler_names_;  ///< By Stimulus.
  nb::object spare_node_;
  MessageCopier copier_;
  std::unordered_set<std::string> texts_;
};

}  // namespace elect::python
