#include "elect/live/options.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "elect/algorithms/lasting/lease_messages.hpp"
#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect::live {
namespace {

void validate_name(std::string_view name) {
  if (is_valid_name(name)) return;
  throw InputError("a node's name must have 1 to {} bytes and no control characters, unlike '{}'",
                   max_name_bytes, name);
}

/// A name may hold any of these signs, but NAME=HOST:PORT and a separator is the start of a list.
bool begins_list(std::string_view name) {
  for (std::size_t colon = name.find(':', name.find('=')); colon != name.npos;
       colon = name.find(':', colon + 1)) {
    const std::size_t end = name.find_first_not_of("0123456789", colon + 1);
    if (end != colon + 1 && end != name.npos && name.find_first_of(",; ", end) == end) return true;
  }
  return false;
}

}  // namespace

Address Address::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (colon == text.npos || host.empty() || host.find_first_of(bracketed ? "[]/ ," : "[]/ ,:") != host.npos)
    throw InputError("'{}' is no address; write HOST:PORT, such as 10.0.0.2:7400 or [::1]:7400", text);
  const std::uint64_t port = parse_count(text.substr(colon + 1), fmt::format("the port in {}", text));
  if (port == 0 || port > UINT16_MAX) throw InputError("the port in {} must be from 1 to 65535", text);
  return {std::string(host), static_cast<std::uint16_t>(port)};
}

std::string Address::text() const {
  return host.find(':') == host.npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

Neighbour Neighbour::parse(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  if (equals == text.npos) throw InputError("write a neighbour as NAME=HOST:PORT, not '{}'", text);
  return {std::string(text.substr(0, equals)), Address::parse(text.substr(equals + 1))};
}

void NodeOptions::validate() const {
  validate_name(name);
  if (neighbours.size() > max_neighbours)
    throw InputError("a node can have {} neighbours, not {}", max_neighbours, neighbours.size());
  std::set<std::string_view> names;
  for (const Neighbour& neighbour : neighbours) {
    if (begins_list(neighbour.name)) {
      throw InputError("'{}={}' lists several neighbours; repeat --neighbour for each", neighbour.name,
                       neighbour.address.text());
    }
    validate_name(neighbour.name);
    if (!names.insert(neighbour.name).second)
      throw InputError("the neighbour {} is listed twice; give each one address", neighbour.name);
  }
  if (key.bytes == Key{}.bytes) throw InputError("node {} has no key; `elect key FILE` makes one", name);
  if (weight != 0 && !(weight >= 0.1 && weight <= 1e9))
    throw InputError("the weight of {} must be 0, or from 0.1 to 1e9, not {}", name, weight);
  if (heartbeat < Duration(1) || timeout < 2 * heartbeat || timeout > std::chrono::hours(1)) {
    throw InputError(
        "the timeout ({}ms) must be at most 1h and at least twice the heartbeat ({}ms), which "
        "must be at least 1ms",
        timeout.count(), heartbeat.count());
  }
  if (rotate && *rotate < Duration(1)) throw InputError("the period of rotation must be at least 1ms");
  if (priority > max_priority)
    throw InputError("the priority must be from 0 to {}, not {}", max_priority, priority);
  if (!is_exclusive()) return;
  if (voters.size() > lease::max_voters)
    throw InputError("there can be {} voters, not {}; name some with --voters", lease::max_voters,
                     voters.size());
  for (const std::string& voter : voters) {
    validate_name(voter);
    if (std::ranges::count(voters, voter) > 1) throw InputError("the voter {} is listed twice", voter);
  }
  if (lease_period() < Duration(100) || lease_period() > std::chrono::hours(1))
    throw InputError("the lease must be from 100ms to 1h, not {}ms", lease_period().count());
}

std::vector<std::string> NodeOptions::default_voters() const {
  std::vector<std::string> names{name};
  for (const Neighbour& neighbour : neighbours) {
    if (neighbour.name != name) names.push_back(neighbour.name);
  }
  return names;
}

bool is_valid_name(std::string_view name) {
  return !name.empty() && name.size() <= max_name_bytes &&
         std::ranges::none_of(name, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; });
}

Duration parse_duration(std::string_view text, std::string_view what) {
  constexpr std::pair<std::string_view, double> units[] = {{"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"h", 36e5}};
  constexpr double longest = 8760 * 36e5;
  if (text == "0") return {};
  for (const auto& [unit, milliseconds] : units) {
    if (!text.ends_with(unit)) continue;
    const double value = milliseconds * parse_number(text.substr(0, text.size() - unit.size())).value_or(-1);
    if (value >= 0 && value <= longest) return Duration(std::llround(value));
  }
  throw InputError("{} must be a time such as 250ms, 1.5s, 10m or 2h, up to a year, not '{}'", what, text);
}

}  // namespace elect::live
