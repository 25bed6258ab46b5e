#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "elect/inspect/schema.hpp"
#include "elect/inspect/turn.hpp"
#include "elect/protocol/look.hpp"

namespace elect {

/// A protocol without its type. Every runtime but the simulator's inner loop works through this,
/// and so is compiled once. A `state` holds the node's own state and that of its ports.
class AnyProtocol {
 public:
  struct MessageKind {
    std::string name;
    Schema fields;
  };

  struct Description {
    Assumptions assumes;
    Schema state;
    Schema port;
    std::vector<MessageKind> kinds;
  };

  explicit AnyProtocol(Description description) : description_(std::move(description)) {}
  virtual ~AnyProtocol() = default;

  const Description& description() const { return description_; }

  virtual Memory initial_state(Port degree) const = 0;

  virtual Rule on_start(Memory& state, Turn& turn) const = 0;
  virtual Rule on_message(Memory& state, Turn& turn, Port in, const Memory& message) const = 0;
  virtual Rule on_timer(Memory& state, Turn& turn) const = 0;

  /// Whether the protocol promises to ignore the message in this state and every later one.
  virtual bool is_stale(const Memory& state, const Memory& message) const = 0;

  virtual Look look(const Memory& state, Turn& turn) const = 0;

  /// Once its look says that it knows them.
  virtual std::vector<Port> tree_ports(const Memory& state, Turn& turn) const = 0;

  virtual void read_state(const Memory& state, Values& values) const = 0;
  virtual void read_port(const Memory& state, Port port, Values& values) const = 0;

  /// Returns the index of its kind.
  virtual std::size_t read_message(const Memory& message, Values& values) const = 0;

 private:
  Description description_;
};

}  // namespace elect
