#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <deque>
#include <exception>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "elect/engine/instance.hpp"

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
  bool visible =
      false;  ///< Under faults: it changes who leads or which links are up, and there order matters.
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
    bool wavered = false;  ///< It has followed two identities, so one of them wrongly.
    const char* complaint = nullptr;

    // Under faults.
    NodeView view;
    bool saw_split = false;  ///< The network has not always been whole, or a node has booted.
  };

  struct InputDetail {
    Stimulus stimulus;
    Port in;
    Memory message;
  };

  /// Thrown by whatever would take the tables beyond their allowance.
  struct Full : std::exception {};

  explicit Model(const Instance& instance) : instance_(instance) {}

  const Instance& instance() const { return instance_; }
  const Local& local(LocalId id) const { return locals_[id]; }
  const InputDetail& detail(const Input& input) const { return inputs_[input.id]; }

  LocalId initial(NodeIndex node);
  LocalId having_seen_split(LocalId id);
  Input start_of(NodeIndex node) { return intern(node, {Stimulus::start, no_port}); }

  Move move(LocalId local, const Input& input) {
    const auto known = moves_.find(key(local, input));
    return known != moves_.end() ? known->second : learn_move(local, input);
  }

  /// Whether the input can never again have an effect. A protocol that says so of a message is held
  /// to it in all later states that the model ever meets, and gets an InputError if it was wrong.
  bool is_stale(LocalId local, const Input& input) {
    const auto known = stale_.find(key(local, input));
    return known != stale_.end() ? known->second : learn_staleness(local, input);
  }

  /// An estimate.
  std::uint64_t bytes() const {
    return interned_bytes_ + 128 * moves_.bucket_count() + 56 * stale_.bucket_count() +
           instance_.protocol().held_bytes();
  }

  void allow(std::uint64_t max_bytes) { max_bytes_ = max_bytes; }

 private:
  /// What a state has dismissed as stale, and the states that inherit that promise.
  struct Promises {
    std::vector<Input> stale;
    std::vector<LocalId> heirs;
  };

  static std::uint64_t key(LocalId local, const Input& input) {
    return std::uint64_t{local} << 32 | input.id;
  }

  Move learn_move(LocalId local, const Input& input);
  bool learn_staleness(LocalId local, const Input& input);
  Move run_handler(LocalId from, const Input& input);
  bool ask_if_stale(LocalId local, const Input& input);
  void verify_promises();
  void charge(std::uint64_t added_bytes);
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
  std::deque<Promises> promises_;  ///< By LocalId.
  std::vector<std::pair<LocalId, Input>> must_be_stale_;
  std::uint64_t interned_bytes_ = 0;
  std::uint64_t max_bytes_ = UINT64_MAX;
};

}  // namespace elect::check
