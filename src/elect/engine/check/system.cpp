#include "elect/engine/check/system.hpp"

#include <algorithm>

namespace elect::check {

System::System(Model& model, const Rules& rules)
    : model_(model),
      rules_(rules),
      fifo_(!model.instance().scenario().reorder),
      optional_starts_(model.instance().protocol().description().assumes.start != Start::everyone),
      changing_(model.instance().scenario().faults != nullptr) {}

System::Beginning System::begin() const {
  const Instance& instance = model_.instance();
  Beginning beginning;
  State& state = beginning.state;
  for (NodeIndex node = 0; node < instance.network().node_count(); ++node) {
    state.locals.push_back(model_.initial(node));
    if (rules_.any_initiators) state.pending.push_back(model_.start_of(node));
  }
  state.locals[0] = noting_split(state.locals, state.locals[0]);
  if (rules_.any_initiators) return beginning;

  std::vector<NodeIndex> initiators;
  instance.scenario().draw_initiators(instance.trial(), initiators);
  for (const NodeIndex node : initiators) {
    const Input start = model_.start_of(node);
    const Move move = model_.move(state.locals[node], start);
    state.locals[node] = move.next;
    state.pending.insert(state.pending.end(), move.outputs.begin(), move.outputs.end());
    beginning.starts.push_back(start);
    beginning.messages += move.messages;
  }
  std::erase_if(state.pending,
                [&](const Input& input) { return is_dropped(state.locals[input.node], input); });
  std::ranges::stable_sort(
      state.pending, {}, [&](const Input& input) { return std::pair(input.channel, fifo_ ? 0 : input.id); });
  return beginning;
}

Move System::apply(std::span<const LocalId> locals, std::span<const Input> pending, std::size_t index,
                   Pending& next) const {
  const NodeIndex node = pending[index].node;
  Move move = model_.move(locals[node], pending[index]);
  if (move.visible) move.next = noting_split(locals, move.next);
  next.resize(pending.size());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < pending.size(); ++i) {
    next[kept] = pending[i];
    kept += pending[i].node != node || (i != index && !is_dropped(move.next, pending[i])) ? 1 : 0;
  }
  next.resize(kept);
  for (const Input& output : move.outputs) {
    if (is_dropped(output.node == node ? move.next : locals[output.node], output)) continue;
    auto place = next.insert(next.end(), output);
    for (; place != next.begin() && (fifo_ ? place[-1].channel > output.channel : place[-1] > output);
         --place)
      *place = place[-1];
    *place = output;
  }
  return move;
}

Move System::advance(State& state, std::size_t index) const {
  Pending next;
  const Move move = apply(state.locals, state.pending, index, next);
  state.locals[state.pending[index].node] = move.next;
  state.pending = std::move(next);
  return move;
}

bool System::may_end(std::span<const LocalId> locals, std::span<const Input> pending) const {
  return pending.size() < locals.size() &&
         std::ranges::all_of(pending, [&](const Input& input) { return is_optional(input); });
}

void System::read_roles(std::span<const LocalId> locals, Outcome& outcome) const {
  outcome.leader = outcome.second_leader = outcome.misinformed = no_node;
  outcome.followers = 0;
  outcome.complaint = nullptr;
  for (const LocalId id : locals) {
    const Model::Local& local = model_.local(id);
    if (local.role == Role::leader)
      (outcome.leader == no_node ? outcome.leader : outcome.second_leader) = local.node;
    if (local.role == Role::follower) ++outcome.followers;
    if (local.complaint != nullptr)
      std::tie(outcome.complaint, outcome.complainer) = std::pair(local.complaint, local.node);
  }
  if (outcome.leader == no_node) return;
  for (const LocalId id : locals) {
    const Model::Local& local = model_.local(id);
    if (local.wavered || (local.followed && *local.followed != model_.instance().identities[outcome.leader]))
      outcome.misinformed = local.node;
  }
}

bool System::has_split(std::span<const LocalId> locals) const {
  return std::ranges::any_of(locals, [&](LocalId id) { return model_.local(id).saw_split; });
}

// No real node could know this. The one whose move splits the network just keeps it for the search.
LocalId System::noting_split(std::span<const LocalId> locals, LocalId next) const {
  if (!watches_overlaps(locals)) return next;
  const NodeViews views = [&](NodeIndex node) -> const NodeView& {
    return model_.local(node == model_.local(next).node ? next : locals[node]).view;
  };
  return is_whole(model_.instance().network(), views) ? next : model_.having_seen_split(next);
}

bool System::breaks_promise(std::span<const LocalId> locals, bool at_end) const {
  const NodeViews views = [&](NodeIndex node) -> const NodeView& { return model_.local(locals[node]).view; };
  if (roles_.leader != no_node && !has_split(locals)) {
    for (NodeIndex other = 0; other < locals.size(); ++other) {
      if (find_overlap(model_.instance().network(), views, roles_.leader, other)) return true;
    }
  }
  return at_end && find_unsettled(model_.instance().scenario(), views);
}

bool System::is_wrong(std::span<const LocalId> locals, std::span<const Input> pending, bool eventful) const {
  const bool at_end = may_end(locals, pending);
  if (!at_end && !eventful) return false;
  read_roles(locals, roles_);
  if (changing_) return roles_.complaint != nullptr || breaks_promise(locals, at_end);
  if (at_end) return find_failure(roles_, model_.instance().scenario(), UINT64_MAX).has_value();
  return roles_.second_leader != no_node || roles_.complaint != nullptr;
}

std::uint64_t System::hash(std::span<const LocalId> locals) {
  std::uint64_t sum = 0;
  for (const LocalId local : locals) sum += hash(local);
  return sum;
}

std::uint64_t System::hash(std::span<const Input> pending) {
  std::uint64_t sum = 0;
  for (std::uint64_t place = 0; place < pending.size(); ++place)
    sum += SplitMix::at(2, place << 32 | pending[place].id);
  return sum;
}

}  // namespace elect::check
