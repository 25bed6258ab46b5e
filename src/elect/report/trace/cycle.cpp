#include "elect/report/trace/cycle.hpp"

#include <algorithm>
#include <map>
#include <vector>

namespace elect {
namespace {

/// All that decides how a run can go on.
struct Snapshot {
  std::vector<Values> nodes;
  std::vector<std::int64_t> timers;                  ///< By node, how many are set.
  std::map<std::size_t, std::vector<Values>> links;  ///< By link index, what is under way.

  bool operator==(const Snapshot&) const = default;
};

Snapshot snapshot_after(const Instance& instance, std::span<const ScheduledStep> schedule) {
  const Network& network = instance.network();
  const AnyProtocol& protocol = instance.protocol();
  Snapshot snapshot{.timers = std::vector<std::int64_t>(network.node_count())};
  std::vector<Instance::NodeState> states;
  for (NodeIndex node = 0; node < network.node_count(); ++node)
    states.push_back(instance.initial_state(node));

  std::map<std::uint64_t, std::pair<Link, Memory>> in_flight;
  std::uint64_t sent = 0;
  observe_schedule(instance, schedule, [&](const Observation& seen) {
    const NodeIndex node = seen.what.node;
    states[node] = {seen.state, true};
    if (seen.what.stimulus == Stimulus::message) in_flight.erase(seen.what.message);
    if (seen.what.stimulus == Stimulus::timer) --snapshot.timers[node];
    for (const Action& action : seen.step.turn.actions) {
      if (std::holds_alternative<action::SetTimer>(action)) ++snapshot.timers[node];
      if (const auto* send = std::get_if<action::Send>(&action))
        in_flight[sent++] = {network.links(node)[send->port], send->message};
    }
  });

  for (NodeIndex node = 0; node < network.node_count(); ++node) {
    Values& values = snapshot.nodes.emplace_back(1, states[node].started);
    protocol.read_state(states[node].memory, values);
    for (Port port = 0; port < network.degree(node); ++port)
      protocol.read_port(states[node].memory, port, values);
  }
  for (const auto& [number, parcel] : in_flight) {
    const auto& [link, message] = parcel;
    // The checker leaves these out too: they may pile up, but can change nothing.
    if (protocol.is_stale(states[link.neighbour].memory, message)) continue;
    Values& values = snapshot.links[network.link_index(link.neighbour, link.back)].emplace_back();
    const std::size_t kind = protocol.read_message(message, values);
    values.push_back(kind);
  }
  if (instance.scenario().reorder) {
    for (auto& [link, messages] : snapshot.links) std::ranges::sort(messages);
  }
  return snapshot;
}

}  // namespace

bool closes_cycle(const Instance& instance, std::span<const ScheduledStep> schedule, std::size_t start) {
  return snapshot_after(instance, schedule.first(start)) == snapshot_after(instance, schedule);
}

}  // namespace elect
