// The runtimes hold numbers. A host keeps the Python objects that they stand for, and needs the GIL.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "protocol_class.hpp"

namespace elect::python {

using StateNumber = std::uint32_t;

/// Before a node's first step in a run.
inline constexpr StateNumber no_state = UINT32_MAX;

class Host {
 public:
  struct Reaction {
    Rule rule;
    std::span<const Deed> deeds;  ///< Valid until the next step.
  };

  explicit Host(ProtocolClass& protocol) : protocol(protocol) {}
  virtual ~Host() = default;

  virtual Reaction step(StateNumber& state, Oracle& oracle, const Prompt& prompt) = 0;

  /// A node in that state, only to be looked at. The reference is valid until the next step.
  virtual const Actor& actor(StateNumber state) = 0;

  ProtocolClass& protocol;
};

/// For one run, in which each node's object changes in place.
class RunHost final : public Host {
 public:
  /// A watched run keeps its rules, and its messages as they were sent.
  RunHost(ProtocolClass& protocol, bool watched) : Host(protocol), watched_(watched) {}

  Reaction step(StateNumber& state, Oracle& oracle, const Prompt& prompt) override;
  const Actor& actor(StateNumber state) override;

  /// Numbers a message that is being sent.
  std::uint32_t post(nb::object message);
  const nb::object& message(std::uint32_t number) const { return messages_[number]; }

  /// The prompt's message or inbox, for a handler to keep.
  nb::object hand_over(const Prompt& prompt);

  void clear();

 private:
  nb::object hand_over(std::uint32_t number);

  bool watched_;
  Deeds deeds_;
  std::vector<Actor> actors_;
  Actor untouched_;
  std::vector<nb::object> messages_;
  std::vector<std::uint32_t> free_numbers_;
};

/// For the checker. Equal states get one number, and so do equal messages. A step follows from the state, the
/// prompt and the answers to the handler's questions, so each is worked out once for all nodes and instances.
///
/// A state is never copied: a new object is taken through the steps that first led there. So it is the
/// very object that a run would have, down to its aliases and the order of its sets.
class SearchHost final : public Host {
 public:
  /// The messages are kept in `store`, which must be watched. `held_bytes` grows with the tables.
  SearchHost(RunHost& store, std::uint64_t& held_bytes)
      : Host(store.protocol), store_(store), held_bytes_(held_bytes) {}

  StateNumber initial_state();
  Reaction step(StateNumber& state, Oracle& oracle, const Prompt& prompt) override;
  const Actor& actor(StateNumber state) override;

 private:
  class Playback;
  using Answers = std::vector<std::pair<Question, double>>;

  /// After an exception. The node complains, and the run that retells the counterexample raises it again.
  static constexpr StateNumber broken = no_state - 1;

  struct Origin {
    StateNumber parent;
    Prompt prompt;
    Answers answers;
    nb::object key;
  };

  struct Effect {
    StateNumber next;
    std::vector<Deed> deeds;
  };

  /// Every step is taken by both, which shows whether anything else decides it.
  struct Twins {
    Actor first, second;
  };

  /// `answers` has those that the oracle has given already, and gets the rest.
  Effect work_out(StateNumber state, Oracle& oracle, const Prompt& prompt, Answers& answers);

  void retake(Actor& actor, const Prompt& prompt, Answers answers);
  Actor retraced(StateNumber state);
  Twins twins_in(StateNumber state);
  std::vector<Deed> numbered_deeds();
  nb::object key_of(const Actor& actor) const;
  void charge(const nb::object& key);
  [[noreturn]] void refuse_unrepeatable() const;

  RunHost& store_;
  std::uint64_t& held_bytes_;
  nb::object comparer_;          ///< A `Comparer` of _comparer.py, from the first state on.
  std::vector<Origin> origins_;  ///< By state.
  nb::dict state_numbers_, message_numbers_;
  std::map<std::pair<StateNumber, Prompt>, std::map<Answers, Effect>> effects_;
  std::unordered_map<StateNumber, Twins> waiting_;  ///< In the states from which no step has been taken yet.
  std::unordered_map<StateNumber, Actor> shown_;
  Deeds deeds_;
};

}  // namespace elect::python
