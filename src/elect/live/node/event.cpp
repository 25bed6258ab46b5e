#include "elect/live/node/event.hpp"
#include "elect/support/printable.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <nlohmann/json.hpp>

namespace elect::live {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 3> state_names{"electing", "leader", "follower"};

}  // namespace

std::string event_line(const std::string& node, const Status& status) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  Json event{{"event", state_names[static_cast<std::size_t>(status.state)]},
             {"node", node},
             {"epoch", status.epoch},
             {"leader", status.leader.empty() ? Json() : Json(status.leader)},
             {"members", status.members == 0 ? Json() : Json(status.members)},
             {"time", static_cast<double>(duration_cast<std::chrono::microseconds>(now).count()) / 1e6},
             {"pid", getpid()}};
  if (!status.reason.empty()) event["reason"] = status.reason;
  return printable_json(event.dump(-1, ' ', false, Json::error_handler_t::replace)) + '\n';
}

std::optional<Event> parse_event_line(std::string_view line) try {
  const Json event = Json::parse(line);
  const auto name = std::ranges::find(state_names, event.at("event").get<std::string>());
  const Json &leader = event.at("leader"), &members = event.at("members");
  return Event{event.at("pid").get<int>(),
               {.state = static_cast<State>(name - state_names.begin()),
                .epoch = event.at("epoch").get<std::uint64_t>(),
                .leader = leader.is_null() ? "" : leader.get<std::string>(),
                .members = members.is_null() ? 0 : members.get<std::uint32_t>(),
                .reason = event.value("reason", "")}};
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace elect::live
