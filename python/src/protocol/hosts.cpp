#include "hosts.hpp"

#include <algorithm>

#include "elect/support/error.hpp"

namespace elect::python {
namespace {

void number_messages(Deeds& deeds, const auto& post) {
  auto message = deeds.messages.begin();
  for (Deed& deed : deeds.all) {
    if (deed.kind == Deed::Kind::send) deed.number = post(std::move(*message++));
  }
}

}  // namespace

Host::Reaction RunHost::step(StateNumber& state, Oracle& oracle, const Prompt& prompt) {
  if (state == no_state) {
    actors_.push_back(protocol.new_actor());
    state = actors_.size() - 1;
  }
  const nb::object rule = protocol.call(actors_[state], oracle, prompt, hand_over(prompt), deeds_);
  number_messages(deeds_, [&](nb::object message) { return post(std::move(message)); });
  return {{watched_ ? protocol.keep(rule) : nullptr}, deeds_.all};
}

const Actor& RunHost::actor(StateNumber state) {
  if (state != no_state) return actors_[state];
  if (!untouched_.object.is_valid()) untouched_ = protocol.new_actor();
  return untouched_;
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

nb::object RunHost::hand_over(const Prompt& prompt) {
  if (prompt.kind == Prompt::Kind::message) return hand_over(prompt.number);
  if (prompt.kind != Prompt::Kind::round) return {};
  nb::list inbox;
  for (const auto& [port, number] : prompt.inbox) inbox.append(nb::make_tuple(port, hand_over(number)));
  return inbox;
}

nb::object RunHost::hand_over(std::uint32_t number) {
  if (watched_) return protocol.copy(messages_[number]);
  free_numbers_.push_back(number);
  return std::move(messages_[number]);
}

void RunHost::clear() {
  actors_.clear();
  messages_.clear();
  free_numbers_.clear();
}

/// Gives the recorded answers in their order. Beyond them it asks the oracle and records that, if it has one.
class SearchHost::Playback final : public Oracle {
 public:
  Playback(Answers& answers, Oracle* oracle) : answers_(answers), oracle_(oracle) {}

  double ask(Question question) override {
    if (next_ == answers_.size() && oracle_ != nullptr)
      answers_.emplace_back(question, oracle_->ask(question));
    strayed_ = strayed_ || next_ == answers_.size() || answers_[next_].first != question;
    return strayed_ ? 0 : answers_[next_++].second;
  }

  bool was_followed() const { return !strayed_ && next_ == answers_.size(); }

 private:
  Answers& answers_;
  Oracle* oracle_;
  std::size_t next_ = 0;
  bool strayed_ = false;
};

StateNumber SearchHost::initial_state() {
  if (origins_.empty()) {
    comparer_ = protocol.declaration().attr("comparer")();
    const nb::object key = key_of(protocol.new_actor());
    origins_.push_back({no_state, {}, {}, key});
    state_numbers_[key] = 0;
  }
  return 0;
}

Host::Reaction SearchHost::step(StateNumber& state, Oracle& oracle, const Prompt& prompt) {
  if (state == broken) return {};
  std::map<Answers, Effect>& known = effects_[{state, prompt}];
  // The steps that got the same answers so far all ask the same next.
  Answers answers;
  auto effect = known.begin();
  while (effect != known.end() && effect->first.size() > answers.size()) {
    const Question question = effect->first[answers.size()].first;
    answers.emplace_back(question, oracle.ask(question));
    effect = known.lower_bound(answers);
    if (effect != known.end() && std::ranges::mismatch(answers, effect->first).in1 != answers.end())
      effect = known.end();
  }
  if (effect == known.end()) {
    Effect found = work_out(state, oracle, prompt, answers);
    held_bytes_ += 256 + sizeof(Answers::value_type) * answers.size() + sizeof(Deed) * found.deeds.size();
    effect = known.emplace(std::move(answers), std::move(found)).first;
  }
  state = effect->second.next;
  return {{}, effect->second.deeds};
}

SearchHost::Effect SearchHost::work_out(StateNumber state, Oracle& oracle, const Prompt& prompt,
                                        Answers& answers) {
  Twins twins = twins_in(state);
  Playback playback(answers, &oracle);
  try {
    protocol.call(twins.first, playback, prompt, store_.hand_over(prompt), deeds_);
  } catch (const Raised& error) {
    if (!error.matches(PyExc_Exception) || error.matches(PyExc_MemoryError)) throw;
    if (!playback.was_followed()) refuse_unrepeatable();
    return {broken, {{.kind = Deed::Kind::fail, .reason = protocol.keep(nb::str(error.value()))}}};
  }
  std::vector<Deed> deeds = numbered_deeds();
  const nb::object key = key_of(twins.first);
  retake(twins.second, prompt, answers);
  if (!playback.was_followed() || numbered_deeds() != deeds || !key.equal(key_of(twins.second)))
    refuse_unrepeatable();

  if (!state_numbers_.contains(key)) {
    state_numbers_[key] = origins_.size();
    waiting_[origins_.size()] = std::move(twins);
    origins_.push_back({state, prompt, answers, key});
    charge(key);
  }
  return {nb::cast<StateNumber>(state_numbers_[key]), std::move(deeds)};
}

const Actor& SearchHost::actor(StateNumber state) {
  if (state == broken) return store_.actor(no_state);
  if (const auto known = shown_.find(state); known != shown_.end()) return known->second;
  return shown_.emplace(state, retraced(state)).first->second;
}

void SearchHost::retake(Actor& actor, const Prompt& prompt, Answers answers) {
  Playback playback(answers, nullptr);
  try {
    protocol.call(actor, playback, prompt, store_.hand_over(prompt), deeds_);
  } catch (const Raised& error) {
    if (error.matches(PyExc_Exception)) refuse_unrepeatable();
    throw;
  }
  if (!playback.was_followed()) refuse_unrepeatable();
}

Actor SearchHost::retraced(StateNumber state) {
  Actor actor = protocol.new_actor();
  std::vector<StateNumber> way_back;
  for (StateNumber at = state; at != initial_state(); at = origins_[at].parent) way_back.push_back(at);
  for (auto at = way_back.rbegin(); at != way_back.rend(); ++at)
    retake(actor, origins_[*at].prompt, origins_[*at].answers);
  return actor;
}

SearchHost::Twins SearchHost::twins_in(StateNumber state) {
  if (auto waiting = waiting_.extract(state)) return std::move(waiting.mapped());
  Twins twins{retraced(state), retraced(state)};
  if (!key_of(twins.first).equal(origins_[state].key)) refuse_unrepeatable();
  return twins;
}

std::vector<Deed> SearchHost::numbered_deeds() {
  number_messages(deeds_, [&](nb::object message) {
    const nb::object key = comparer_.attr("message_key")(message);
    if (!message_numbers_.contains(key)) {
      message_numbers_[key] = store_.post(std::move(message));
      charge(key);
    }
    return nb::cast<std::uint32_t>(message_numbers_[key]);
  });
  return deeds_.all;
}

nb::object SearchHost::key_of(const Actor& actor) const {
  return nb::make_tuple(actor.draws) + comparer_.attr("state_key")(actor.object);
}

void SearchHost::charge(const nb::object& key) { held_bytes_ += 1024 + 48 * nb::len(key); }

void SearchHost::refuse_unrepeatable() const {
  throw InputError(
      "{} did two different things in the same state, so it cannot be checked; a handler may use only self, "
      "node and the message: no global that changes, and no clock, id(), file or randomness but the node's",
      nb::str(protocol.declaration().attr("name")).c_str());
}

}  // namespace elect::python
