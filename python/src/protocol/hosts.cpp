#include "hosts.hpp"

#include "elect/support/error.hpp"

namespace elect::python {

Rule RunHost::step(StateNumber& state, const Surroundings& surroundings, const Cause& cause) {
  if (state == no_state) {
    actors_.push_back(protocol.new_actor());
    state = actors_.size() - 1;
  }
  nb::object message;
  if (cause.stimulus == Stimulus::message) {
    message = watched_ ? protocol.copy(messages_[cause.message]) : std::move(messages_[cause.message]);
    if (!watched_) free_numbers_.push_back(cause.message);
  }
  const nb::object rule = protocol.call(actors_[state], surroundings, cause, message, deeds);
  return {watched_ ? protocol.keep(rule) : nullptr};
}

std::uint32_t RunHost::post(nb::object message) {
  if (free_numbers_.empty()) {
    messages_.push_back(std::move(message));
    return messages_.size() - 1;
  }
  const std::uint32_t number = free_numbers_.back();
  free_numbers_.pop_back();
  messages_[number] = std::move(message);
  return number;
}

void RunHost::clear() {
  actors_.clear();
  messages_.clear();
  free_numbers_.clear();
}

void SearchHost::visit(const Turn& turn, StateNumber& state) {
  if (!comparer_.is_valid()) comparer_ = protocol.declaration().attr("comparer")();
  node_ = turn.node;
  if (state == no_state)
    state = intern({no_state, {}, key_of(protocol.new_actor(), {.identity = turn.identity})});
}

Rule SearchHost::step(StateNumber& state, const Surroundings& surroundings, const Cause& cause) {
  deeds.clear();
  if (state == broken) return {};
  Twins twins = twins_in(state, surroundings);
  try {
    take(twins.first, surroundings, cause, deeds);
  } catch (const Raised& error) {
    if (!error.matches(PyExc_Exception) || error.matches(PyExc_MemoryError)) throw;
    comparer_.attr("require_nothing_shared_changed")();
    deeds = {{.kind = Deed::Kind::fail, .value = nb::str(error.value())}};
    state = broken;
    return {};
  }
  comparer_.attr("require_nothing_shared_changed")();
  if (twins.first.draws != 0) protocol.declaration().attr("has_drawn") = true;
  retake(twins.second, surroundings, cause);
  const nb::object key = key_of(twins.first, surroundings);
  if (!key.equal(key_of(twins.second, surroundings)) || !key_of(deeds).equal(key_of(repeated_deeds_)))
    refuse_unrepeatable();

  const std::size_t fresh = origins_.size();
  twins.state = state = intern({state, cause, key});
  if (state == fresh) latest_[node_] = std::move(twins);
  return {};
}

std::uint32_t SearchHost::post(nb::object message) {
  const nb::object key = comparer_.attr("message_key")(message);
  if (!message_numbers_.contains(key)) {
    message_numbers_[key] = store_.post(std::move(message));
    charge(key);
  }
  return nb::cast<std::uint32_t>(message_numbers_[key]);
}

// The instances of one check share the tables, and a node's identity differs between them.
nb::object SearchHost::key_of(const Actor& actor, const Surroundings& surroundings) const {
  return nb::make_tuple(node_, surroundings.identity, actor.draws) +
         comparer_.attr("state_key")(actor.object);
}

nb::object SearchHost::key_of(const std::vector<Deed>& done) const {
  nb::list keys;
  for (const Deed& deed : done)
    keys.append(nb::make_tuple(static_cast<int>(deed.kind), deed.port, deed.delay,
                               comparer_.attr("message_key")(deed.value)));
  return keys;
}

void SearchHost::charge(const nb::object& key) { held_bytes_ += 256 + 24 * nb::len(key); }

StateNumber SearchHost::intern(const Origin& origin) {
  if (!state_numbers_.contains(origin.key)) {
    state_numbers_[origin.key] = origins_.size();
    origins_.push_back(origin);
    charge(origin.key);
  }
  return nb::cast<StateNumber>(state_numbers_[origin.key]);
}

void SearchHost::take(Actor& actor, const Surroundings& surroundings, const Cause& cause,
                      std::vector<Deed>& done) {
  const bool receives = cause.stimulus == Stimulus::message;
  protocol.call(actor, surroundings, cause,
                receives ? protocol.copy(store_.message(cause.message)) : nb::object(), done);
}

void SearchHost::retake(Actor& actor, const Surroundings& surroundings, const Cause& cause) {
  try {
    take(actor, surroundings, cause, repeated_deeds_);
  } catch (const Raised& error) {
    if (error.matches(PyExc_Exception)) refuse_unrepeatable();
    throw;
  }
}

SearchHost::Twins SearchHost::twins_in(StateNumber state, const Surroundings& surroundings) {
  Twins twins = std::exchange(latest_[node_], {});
  std::vector<Cause> way_back;
  StateNumber at = state;
  for (; at != twins.state && origins_[at].parent != no_state; at = origins_[at].parent)
    way_back.push_back(origins_[at].cause);
  if (at != twins.state) twins = {at, protocol.new_actor(), protocol.new_actor()};
  for (auto cause = way_back.rbegin(); cause != way_back.rend(); ++cause) {
    retake(twins.first, surroundings, *cause);
    retake(twins.second, surroundings, *cause);
  }
  if (twins.state != state && !key_of(twins.first, surroundings).equal(origins_[state].key))
    refuse_unrepeatable();
  return twins;
}

void SearchHost::refuse_unrepeatable() const {
  throw InputError(
      "{} did two different things in the same state, so it cannot be checked; a handler may use only self, "
      "node and the message: no clock, id(), file or randomness but node.random()",
      nb::str(protocol.declaration().attr("name")).c_str());
}

}  // namespace elect::python
