#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "elect/inspect/instance.hpp"

namespace elect::check {

using LocalId = std::uint32_t;
using InputId = std::uint32_t;

/// Something that may happen to a node: its start, a timer, or one message on one port.
struct Input {
  /// Numbers the start, the timer and the ports of each node in turn.
  std::uint32_t channel;
  InputId id;
  NodeIndex node;

  auto operator<=>(const Input&) const = default;
};

/// What an input does to a node in some state.
struct Move {
  LocalId next;
  std::uint32_t messages;  ///< Without announcements.
  bool eventful;           ///< The node leads or complains, so the whole state needs a look.
  std::span<const Input> outputs;
};

/// An instance as tables over small numbers. Each distinct node state and message is stored once,
/// and each handler runs once for a given state and input.
class Model {
 public:
  struct Local {
    NodeIndex node;
    Instance::NodeState state;
    Role role = Role::undecided;
    std::optional<Identity> followed;
    const char* complaint = nullptr;
  };

  struct InputDetail {
    Stimulus stimulus;
    Port in;
    Memory message;
  };

  explicit Model(const Instance& instance) : instance_(instance) {}

  const Instance& instance() const { return instance_; }
  const Local& local(LocalId id) const { return locals_[id]; }
  const InputDetail& detail(const Input& input) const { return inputs_[input.id]; }

  LocalId initial(NodeIndex node) { return intern({node, instance_.initial_state(node)}); }
  Input start_of(NodeIndex node) { return intern(node, {Stimulus::start, no_port}); }

  Move move(LocalId local, const Input& input) {
    const auto known = moves_.find(key(local, input));
    return known != moves_.end() ? known->second : learn_move(local, input);
  }

  /// Whether the input can never again have an effect.
  bool is_stale(LocalId local, const Input& input) {
    const auto known = stale_.find(key(local, input));
    return known != stale_.end() ? known->second : learn_staleness(local, input);
  }

  /// An estimate.
  std::uint64_t bytes() const { return interned_bytes_ + 96 * moves_.bucket_count() + 32 * stale_.bucket_count(); }

 private:
  static std::uint64_t key(LocalId local, const Input& input) { return std::uint64_t{local} << 32 | input.id; }

  Move learn_move(LocalId local, const Input& input);
  bool learn_staleness(LocalId local, const Input& input);
  LocalId intern(Local local);
  Input intern(NodeIndex node, InputDetail detail);

  const Instance& instance_;
  std::vector<Local> locals_;
  std::vector<InputDetail> inputs_;
  std::deque<std::vector<Input>> outputs_;
  boost::unordered_flat_map<Values, LocalId> local_ids_;
  boost::unordered_flat_map<Values, InputId> input_ids_;
  boost::unordered_flat_map<std::uint64_t, Move> moves_;
  boost::unordered_flat_map<std::uint64_t, bool> stale_;
  std::uint64_t interned_bytes_ = 0;
};

}  // namespace elect::check
