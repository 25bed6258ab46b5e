#include "elect/report/trace/event_lines.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "elect/report/json_values.hpp"

// Lines are put together as text: building a JSON value for each takes several times as long.
namespace elect {

EventLines::EventLines(const Instance& instance)
    : instance_(instance),
      description_(instance.protocol().description()),
      looks_(instance.network().node_count()),
      knows_tree_(looks_.size()) {
  const Memory initial = instance.protocol().running_state(1);
  if (description_.open) {
    open_states_.assign(looks_.size(), instance.protocol().show_state(initial));
    return;
  }
  for (std::size_t node = 0; node < looks_.size(); ++node) instance.protocol().read_state(initial, states_);
  for (std::size_t link = 0; link < 2 * std::size_t{instance.network().edge_count()}; ++link)
    instance.protocol().read_port(initial, 0, ports_);
}

std::string_view EventLines::line(const Observation& seen) {
  line_ = fmt::format(FMT_COMPILE(R"({{"time":{},"event":"{}","node":{})"), seen.time,
                      stimulus_names[static_cast<std::size_t>(seen.what.stimulus)], seen.what.node);
  if (seen.what.stimulus == Stimulus::message)
    line_ += fmt::format(FMT_COMPILE(R"(,"message":{})"), seen.what.message);
  if (seen.step.woken) line_ += R"(,"woken":true)";
  line_ += R"(,"rule":)" + quoted(seen.step.rule.text);
  description_.open ? add_open_state(seen) : add_state(seen);
  add_actions(seen);
  if (instance_.scenario().faults) add_reports(seen);
  add_look(seen);
  return line_ += "}\n";
}

void EventLines::add_state(const Observation& seen) {
  const NodeIndex node = seen.what.node;
  values_.clear();
  instance_.protocol().read_state(seen.state, values_);
  add_changes(R"(,"state":)", description_.state, states_.data() + node * description_.state.size());

  bool any = false;
  for (const Port port : seen.step.turn.touched_ports) {
    values_.clear();
    instance_.protocol().read_port(seen.state, port, values_);
    any |= add_changes(fmt::format(FMT_COMPILE(R"({}"{}":)"), any ? "," : R"(,"ports":{)", port),
                       description_.port,
                       ports_.data() + instance_.network().link_index(node, port) * description_.port.size());
  }
  if (any) line_ += '}';
}

void EventLines::add_open_state(const Observation& seen) {
  ShownFields& now = open_states_[seen.what.node];
  const ShownFields before = std::exchange(now, instance_.protocol().show_state(seen.state));
  ShownFields changes;
  for (const ShownField& field : now) {
    const auto old = std::ranges::find(before, field.name, &ShownField::name);
    if (old == before.end() || old->json != field.json) changes.push_back(field);
  }
  for (const ShownField& field : before) {
    if (std::ranges::count(now, field.name, &ShownField::name) == 0) changes.push_back({field.name, "null"});
  }
  add_shown(R"(,"state":)", changes);
}

void EventLines::add_shown(std::string_view prefix, const ShownFields& fields) {
  if (fields.empty()) return;
  line_ += prefix;
  for (const ShownField& field : fields) {
    line_ += &field == fields.data() ? '{' : ',';
    line_.append(trim(elect::line(field.name))).append(":").append(field.json);
  }
  line_ += '}';
}

bool EventLines::add_changes(std::string_view prefix, const Schema& schema, std::uint64_t* before) {
  bool any = false;
  for (std::size_t i = 0; i < schema.size(); ++i) {
    if (before != nullptr && std::exchange(before[i], values_[i]) == values_[i]) continue;
    if (!any) line_ += prefix;
    line_.append(any ? ",\"" : "{\"").append(schema[i].name).append("\":").append(schema[i].json(values_[i]));
    any = true;
  }
  if (any) line_ += '}';
  return any;
}

void EventLines::add_actions(const Observation& seen) {
  bool any = false;
  const char* role = nullptr;
  for (const Action& action : seen.step.turn.actions) {
    if (std::holds_alternative<Victory>(action)) role = "leader";
    if (std::holds_alternative<action::Follow>(action)) role = "follower";
    const auto* send = std::get_if<action::Send>(&action);
    if (send == nullptr) continue;
    values_.clear();
    const std::size_t kind = instance_.protocol().read_message(send->message, values_);
    line_ += std::exchange(any, true) ? "," : R"(,"sends":[)";
    line_ += fmt::format(FMT_COMPILE(R"({{"message":{},"port":{},"kind":{})"), sent_++, send->port, kind);
    if (send->announcement) line_ += R"(,"announcement":true)";
    if (description_.open) {
      add_shown(R"(,"fields":)", instance_.protocol().show_message(send->message));
    } else {
      add_changes(R"(,"fields":)", description_.kinds[kind].fields, nullptr);
    }
    line_ += '}';
  }
  if (any) line_ += ']';
  if (role != nullptr) line_ += R"(,"role":)" + quoted(role);
}

void EventLines::add_reports(const Observation& seen) {
  if (const Notice* notice = seen.step.turn.notice())
    line_ += fmt::format(R"(,"notice":"{}")", Notice::names[static_cast<std::size_t>(notice->kind)]);
  if (const char* rule = seen.step.rule.text; rule != nullptr && std::string_view(rule) == lost_rule)
    line_ += R"(,"lost":true)";

  const Standing<Identity>* last = nullptr;
  for (const Action& action : seen.step.turn.actions) {
    if (const auto* standing = std::get_if<Standing<Identity>>(std::get_if<Report>(&action))) last = standing;
  }
  if (last == nullptr) return;
  line_ += fmt::format(R"(,"standing":{{"role":"{}","epoch":{})",
                       role_names[static_cast<std::size_t>(last->role)], last->epoch);
  if (last->role != Role::undecided) line_ += fmt::format(R"(,"leader":{})", last->leader);
  if (last->settled) line_ += fmt::format(R"(,"members":{})", last->members);
  line_ += '}';
}

void EventLines::add_look(const Observation& seen) {
  const NodeIndex node = seen.what.node;
  Turn turn = instance_.turn_of(node);
  const Look look = instance_.protocol().look(seen.state, turn);

  std::string hints;
  const auto add = [&](std::string_view name, const char* label, auto... value) {
    if (label == nullptr) return;
    hints += fmt::format(FMT_COMPILE(R"({}"{}":[{})"), hints.empty() ? "" : ",", name, quoted(label));
    ((hints += fmt::format(FMT_COMPILE(",{}"), value)), ...);
    hints += ']';
  };
  add("territory", look.territory.label, look.territory.owner);
  if (std::isfinite(look.badge.value)) add("badge", look.badge.label, look.badge.value);
  if (look.arrow.port < turn.degree) add("arrow", look.arrow.label, look.arrow.port);
  add("faded", look.faded);
  add("marked", look.marked);
  if (hints != looks_[node]) line_ += R"(,"look":{)" + (looks_[node] = hints) + '}';

  if (look.knows_tree && !knows_tree_[node]) {
    knows_tree_[node] = true;
    line_ +=
        fmt::format(R"(,"tree":[{}])", fmt::join(instance_.protocol().tree_ports(seen.state, turn), ","));
  }
}

const std::string& EventLines::quoted(const char* text) {
  const auto [entry, fresh] = quotations_.try_emplace(text);
  if (fresh) entry->second = std::string(trim(elect::line(text != nullptr ? text : "")));
  return entry->second;
}

}  // namespace elect
