#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "elect/engine/check/model.hpp"
#include "elect/engine/outcome.hpp"
#include "elect/support/split_mix.hpp"

namespace elect::check {

/// All inputs that are still to come, by channel; within one, oldest first if links are FIFO and
/// sorted otherwise. So equal states have equal lists.
using Pending = std::vector<Input>;

struct State {
  std::vector<LocalId> locals;  ///< By node.
  Pending pending;

  bool operator==(const State&) const = default;
};

/// The whole network's states and steps.
class System {
 public:
  struct Rules {
    bool any_initiators;  ///< Nodes start at any time, instead of the scenario's all at once.
    bool drop_stale;
  };

  /// The first state, and the starts and messages that lead to it.
  struct Beginning {
    State state;
    std::vector<Input> starts;
    std::uint64_t messages = 0;
  };

  System(Model& model, const Rules& rules);

  Model& model() const { return model_; }
  bool fifo() const { return fifo_; }

  Beginning begin() const;

  bool is_enabled(std::span<const Input> pending, std::size_t index) const {
    return index == 0 || (fifo_ ? pending[index - 1].channel != pending[index].channel
                                : pending[index - 1] != pending[index]);
  }

  /// A start that need never come.
  bool is_optional(const Input& input) const {
    return optional_starts_ && model_.detail(input).stimulus == Stimulus::start;
  }

  /// Whether `is_stale` inputs are dropped, and this is one.
  bool is_dropped(LocalId local, const Input& input) const {
    return (rules_.drop_stale || model_.detail(input).stimulus == Stimulus::start) &&
           model_.is_stale(local, input);
  }

  /// Lets pending[index] happen, and fills `next` with what is pending then. The caller puts the
  /// move's result in `locals`.
  Move apply(std::span<const LocalId> locals, std::span<const Input> pending, std::size_t index,
             Pending& next) const;

  /// The same on a whole state.
  Move advance(State& state, std::size_t index) const;

  /// Whether a run may end here: something has started, and nothing more has to happen.
  bool may_end(std::span<const LocalId> locals, std::span<const Input> pending) const;

  /// Whether the order of `visible` moves can still decide if a property holds.
  bool watches_overlaps(std::span<const LocalId> locals) const { return changing_ && !has_split(locals); }

  /// Whether the state breaks a property other than the bound. `eventful` is that of the last move.
  bool is_wrong(std::span<const LocalId> locals, std::span<const Input> pending, bool eventful) const;

  // A state's hash is a sum, so that a step changes only one node's term.
  static std::uint64_t hash(LocalId local) { return SplitMix::at(1, local); }
  static std::uint64_t hash(std::span<const LocalId> locals);
  static std::uint64_t hash(std::span<const Input> pending);
  static std::uint64_t hash(const State& state) { return hash(state.locals) + hash(state.pending); }

 private:
  /// The roles and complaints, without counts or times.
  void read_roles(std::span<const LocalId> locals, Outcome& outcome) const;

  bool has_split(std::span<const LocalId> locals) const;
  LocalId noting_split(std::span<const LocalId> locals, LocalId next) const;
  bool breaks_promise(std::span<const LocalId> locals, bool at_end) const;

  Model& model_;
  Rules rules_;
  bool fifo_;
  bool optional_starts_;
  bool changing_;
  mutable Outcome roles_;
};

}  // namespace elect::check
