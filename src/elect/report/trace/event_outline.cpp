// Nearly all lines are events, and Boost.JSON parses them six times as fast as nlohmann's library. The other
// lines cannot use it: before Boost 1.83 it does not read real numbers exactly.
#include "elect/report/trace/event_outline.hpp"

#include <array>
#include <boost/json/src.hpp>

namespace elect {
namespace {

using Parsed = boost::json::value;

/// Null if there is none.
const Parsed& member_of(const Parsed& object, std::string_view key) {
  static const Parsed null;
  const Parsed* found = object.is_object() ? object.get_object().if_contains(key) : nullptr;
  return found != nullptr ? *found : null;
}

std::uint64_t count_in(const Parsed& object, std::string_view key) {
  const std::int64_t* number = member_of(object, key).if_int64();
  return number != nullptr && *number >= 0 ? *number : UINT64_MAX;
}

std::string text_in(const Parsed& object, std::string_view key) {
  const boost::json::string* text = member_of(object, key).if_string();
  return text != nullptr ? std::string(text->subview()) : std::string();
}

EventOutline::Send outline_send(const Parsed& send) {
  return {count_in(send, "message"), count_in(send, "port"), count_in(send, "kind")};
}

}  // namespace

std::optional<EventOutline> outline_event(std::string_view line) {
  std::array<unsigned char, 8192> room;
  boost::json::monotonic_resource memory(room.data(), room.size());
  boost::json::parse_options options;
  options.max_depth = max_event_depth;
  std::error_code error;
  const Parsed json = boost::json::parse(line, error, &memory, options);
  const boost::json::object* object = json.if_object();
  if (object == nullptr || object->contains("end")) return std::nullopt;

  EventOutline outline{
      .event = text_in(json, "event"),
      .node = count_in(json, "node"),
      .message = count_in(json, "message"),
      .has_time_and_rule = member_of(json, "time").is_number() && member_of(json, "rule").is_string(),
      .woken = object->contains("woken"),
      .lost = object->contains("lost")};
  if (const Parsed& sends = member_of(json, "sends"); sends.is_array()) {
    for (const Parsed& send : sends.get_array()) outline.sends.push_back(outline_send(send));
  } else if (!sends.is_null()) {
    return std::nullopt;
  }
  if (object->contains("notice")) outline.notice = text_in(json, "notice");
  if (const Parsed* standing = object->if_contains("standing")) {
    const Parsed& epoch = member_of(*standing, "epoch");
    outline.standing = {text_in(*standing, "role"),
                        epoch.is_uint64() || count_in(*standing, "epoch") != UINT64_MAX};
  }
  return outline;
}

}  // namespace elect
