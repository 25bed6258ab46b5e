// The runtimes hold numbers. A host keeps the Python objects that they stand for, and needs the GIL.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "protocol_class.hpp"

namespace elect::python {

using StateNumber = std::uint32_t;

/// Before a node's first step.
inline constexpr StateNumber no_state = UINT32_MAX;

class Host {
 public:
  explicit Host(ProtocolClass& protocol) : protocol(protocol) {}
  virtual ~Host() = default;

  /// Runs a handler, which fills `deeds`.
  virtual Rule step(StateNumber& state, const Surroundings& surroundings, const Cause& cause) = 0;

  /// Numbers a message that is being sent.
  virtual std::uint32_t post(nb::object message) = 0;

  ProtocolClass& protocol;
  std::vector<Deed> deeds;
};

/// For one run, in which each node's object changes in place.
class RunHost final : public Host {
 public:
  /// A watched run keeps its rules, and its messages as they were sent.
  RunHost(ProtocolClass& protocol, bool watched) : Host(protocol), watched_(watched) {}

  Rule step(StateNumber& state, const Surroundings& surroundings, const Cause& cause) override;
  std::uint32_t post(nb::object message) override;

  nb::object object(StateNumber state) const {
    return state == no_state ? protocol.new_actor().object : actors_[state].object;
  }
  const nb::object& message(std::uint32_t number) const { return messages_[number]; }

  void clear();

 private:
  bool watched_;
  std::vector<Actor> actors_;
  std::vector<nb::object> messages_;
  std::vector<std::uint32_t> free_numbers_;
};

/// For the checker. Equal states get one number, and so do equal messages.
///
/// A state is never copied: a new object is taken through the steps that first led there. So it is the
/// very object that a run would have, down to its aliases and the order of its sets.
class SearchHost final : public Host {
 public:
  /// The messages are kept in `store`, which must be watched. `held_bytes` grows with the tables.
  SearchHost(RunHost& store, std::uint64_t& held_bytes)
      : Host(store.protocol), store_(store), held_bytes_(held_bytes) {}

  /// Comes before each step. Gives a node that has no state its first.
  void visit(const Turn& turn, StateNumber& state);

  Rule step(StateNumber& state, const Surroundings& surroundings, const Cause& cause) override;
  std::uint32_t post(nb::object message) override;

 private:
  /// After an exception. The node complains, and the run that retells the counterexample raises it again.
  static constexpr StateNumber broken = no_state - 1;

  struct Origin {
    StateNumber parent;
    Cause cause;
    nb::object key;
  };

  /// Every step is taken by both, which shows whether anything but the state and the cause decides it.
  struct Twins {
    StateNumber state = no_state;
    Actor first, second;
  };

  nb::object key_of(const Actor& actor, const Surroundings& surroundings) const;
  nb::object key_of(const std::vector<Deed>& done) const;
  void charge(const nb::object& key);
  StateNumber intern(const Origin& origin);
  void take(Actor& actor, const Surroundings& surroundings, const Cause& cause, std::vector<Deed>& done);
  void retake(Actor& actor, const Surroundings& surroundings, const Cause& cause);
  Twins twins_in(StateNumber state, const Surroundings& surroundings);
  [[noreturn]] void refuse_unrepeatable() const;

  RunHost& store_;
  std::uint64_t& held_bytes_;
  nb::object comparer_;  ///< A `Comparer` of _comparer.py, from the first visit on.
  NodeIndex node_ = no_node;
  std::vector<Origin> origins_;  ///< By state.
  nb::dict state_numbers_, message_numbers_;
  std::unordered_map<NodeIndex, Twins> latest_;
  std::vector<Deed> repeated_deeds_;
};

}  // namespace elect::python
