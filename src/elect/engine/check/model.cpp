#include "elect/engine/check/model.hpp"

#include "elect/support/error.hpp"

namespace elect::check {
namespace {

void complain(Model::Local& local, const char* reason) {
  if (local.complaint == nullptr) local.complaint = reason;
}

void take_role(Model::Local& local, Role role) {
  if (local.role != Role::undecided && local.role != role) complain(local, changed_role);
  if (local.role != Role::leader) local.role = role;
}

}  // namespace

LocalId Model::initial(NodeIndex node) {
  Local local{node, instance_.initial_state(node)};
  if (const auto& faults = instance_.scenario().faults)
    local.view = {faults->scripts[node], instance_.network().degree(node)};
  return intern(std::move(local));
}

LocalId Model::having_seen_split(LocalId id) {
  Local local = locals_[id];
  local.saw_split = true;
  return intern(std::move(local));
}

Move Model::learn_move(LocalId local, const Input& input) {
  const Move move = run_handler(local, input);
  verify_promises();
  return move;
}

bool Model::learn_staleness(LocalId local, const Input& input) {
  const bool stale = ask_if_stale(local, input);
  verify_promises();
  return stale;
}

Move Model::run_handler(LocalId from, const Input& input) {
  Local local = locals_[from];
  const NodeIndex node = input.node;
  const InputDetail& cause = inputs_[input.id];
  Instance::Step step = instance_.step(node, local.state, cause.stimulus, cause.in, cause.message);

  std::vector<Input>& outputs = outputs_.emplace_back();
  std::uint32_t messages = 0;
  for (Action& action : step.turn.actions) {
    if (auto* send = std::get_if<action::Send>(&action)) {
      const Link link = instance_.network().links(node)[send->port];
      outputs.push_back(intern(link.neighbour, {Stimulus::message, link.back, std::move(send->message)}));
      messages += send->announcement ? 0 : 1;
    } else if (std::holds_alternative<action::SetTimer>(action)) {
      outputs.push_back(intern(node, {Stimulus::timer, no_port}));
    } else if (std::holds_alternative<Victory>(action)) {
      take_role(local, Role::leader);
    } else if (const auto* follow = std::get_if<action::Follow>(&action)) {
      take_role(local, Role::follower);
      local.wavered = local.wavered || (local.followed && follow->leader && local.followed != follow->leader);
      if (follow->leader) local.followed = follow->leader;
    } else if (const auto* fail = std::get_if<action::Fail>(&action)) {
      complain(local, fail->reason);
    } else if (const auto* report = std::get_if<NodeReport>(&action)) {
      local.view.apply(*report);
      local.role = local.view.standing.role;
      const auto* notice = std::get_if<FaultNotice>(report);
      local.saw_split = local.saw_split || (notice != nullptr && notice->boots());
    }
  }
  charge(96 + outputs.capacity() * sizeof(Input));
  const bool eventful = local.role == Role::leader || local.complaint != nullptr;
  const NodeView& before = locals_[from].view;
  const bool visible =
      std::tuple(before.leads(), before.last_win, before.on, before.up) !=
          std::tuple(local.view.leads(), local.view.last_win, local.view.on, local.view.up) ||
      local.saw_split != locals_[from].saw_split;
  const LocalId next = intern(std::move(local));
  if (next != from) {
    promises_[from].heirs.push_back(next);
    for (const Input& stale : promises_[from].stale) must_be_stale_.emplace_back(next, stale);
  }
  return moves_[key(from, input)] = {next, messages, eventful, outputs, visible};
}

bool Model::ask_if_stale(LocalId local, const Input& input) {
  const Instance::NodeState& state = locals_[local].state;
  const Stimulus stimulus = detail(input).stimulus;
  if (stimulus != Stimulus::message)
    return stale_[key(local, input)] = stimulus == Stimulus::start && state.started;

  const bool stale = state.started && instance_.protocol().is_stale(state.memory, detail(input).message);
  if (stale) {
    const Move effect = run_handler(local, input);
    if (effect.next != local || !effect.outputs.empty()) {
      throw InputError(
          "the protocol's is_stale() is true for a message that on_message() acts on; correct or remove "
          "is_stale()");
    }
    promises_[local].stale.push_back(input);
    for (const LocalId heir : promises_[local].heirs) must_be_stale_.emplace_back(heir, input);
  }
  return stale_[key(local, input)] = stale;
}

// A dropped message is gone from the search, so nothing else would notice if it came to matter again.
void Model::verify_promises() {
  while (!must_be_stale_.empty()) {
    const auto [local, input] = must_be_stale_.back();
    must_be_stale_.pop_back();
    const auto known = stale_.find(key(local, input));
    if (known != stale_.end() ? !known->second : !ask_if_stale(local, input)) {
      throw InputError(
          "the protocol's is_stale() is true for a message and false for it in a later state; correct or "
          "remove is_stale()");
    }
  }
}

void Model::charge(std::uint64_t added_bytes) {
  interned_bytes_ += added_bytes;
  if (bytes() > max_bytes_) throw Full();
}

LocalId Model::intern(Local local) {
  Values values{local.node,
                local.state.started,
                static_cast<std::uint64_t>(local.role),
                local.followed ? *local.followed + std::uint64_t{1} : 0,
                local.wavered,
                local.complaint != nullptr};
  if (instance_.scenario().faults) {
    // The rest of the view follows from the protocol's own state.
    const Standing<Identity>& standing = local.view.standing;
    values.insert(values.end(), {standing.settled, standing.members, standing.settled ? standing.epoch : 0,
                                 standing.leader, local.view.last_win, local.saw_split});
  }
  instance_.protocol().read_state(local.state.memory, values);
  for (Port port = 0; port < instance_.network().degree(local.node); ++port) {
    instance_.protocol().read_port(local.state.memory, port, values);
  }
  const std::uint64_t bytes = 544 + 8 * (values.capacity() + local.state.memory.size());
  const auto [entry, fresh] = local_ids_.try_emplace(std::move(values), locals_.size());
  if (fresh) {
    locals_.push_back(std::move(local));
    promises_.emplace_back();
    charge(bytes);
  }
  return entry->second;
}

Input Model::intern(NodeIndex node, InputDetail detail) {
  const bool message = detail.stimulus == Stimulus::message;
  const std::uint32_t channel = instance_.network().link_index(node, message ? detail.in : 0) + 2 * node +
                                static_cast<std::uint32_t>(detail.stimulus);
  Values values{channel};
  if (message) {
    const std::size_t kind = instance_.protocol().read_message(detail.message, values);
    values.push_back(kind);
  }
  const std::uint64_t bytes = 256 + 8 * (values.capacity() + detail.message.size());
  const auto [entry, fresh] = input_ids_.try_emplace(std::move(values), inputs_.size());
  if (fresh) {
    inputs_.push_back(std::move(detail));
    charge(bytes);
  }
  return {channel, entry->second, node};
}

}  // namespace elect::check
