#include "elect/live/transport/switchboard.hpp"

#include <algorithm>

#include "elect/live/clock.hpp"
#include "elect/support/error.hpp"

namespace elect::live {
namespace {

using namespace std::chrono_literals;

constexpr Duration first_backoff = 25ms, longest_backoff = 1s, least_patience = 10s;

}  // namespace

Switchboard::Switchboard(const NodeOptions& options, const NodeId& id, Port spare_ports, Client& client)
    : id_(id),
      client_(client),
      heartbeat_(options.heartbeat),
      timeout_(options.timeout),
      patience_(std::max(options.timeout, least_patience)),
      transport_(options.listen, options.keys(), patience_, *this) {
  for (const Neighbour& neighbour : options.neighbours) {
    if (neighbour.name != options.name) lines_.push_back({neighbour.name, neighbour.address});
  }
  lines_.resize(lines_.size() + spare_ports);
}

bool Switchboard::lists_any() const {
  return std::ranges::any_of(lines_, [](const Line& line) { return line.address.has_value(); });
}

std::vector<LinkStatus> Switchboard::links() const {
  std::vector<LinkStatus> links;
  for (const Line& line : lines_) {
    if (!line.name.empty()) links.push_back({line.name, line.address ? line.address->text() : "", line.up});
  }
  return links;
}

void Switchboard::require_room(const NodeOptions& options) const {
  const auto is_new = [&](const Neighbour& one) {
    return one.name != options.name && port_named(one.name) == no_port;
  };
  const auto room = std::ranges::count(lines_, "", &Line::name);
  if (std::ranges::count_if(options.neighbours, is_new) > room)
    throw InputError("this node has room for {} more neighbours until it is restarted", room);
}

void Switchboard::reconfigure(const NodeOptions& options) {
  transport_.set_keys(options.keys());
  std::vector<std::optional<Address>> addresses(lines_.size());
  for (const auto& [name, address] : options.neighbours) {
    if (name == options.name) continue;
    const Port port = port_named(name) != no_port ? port_named(name) : port_named("");
    lines_[port].name = name;
    addresses[port] = address;
  }
  for (Port port = 0; port < degree(); ++port) {
    Line& line = lines_[port];
    if (line.address == addresses[port]) continue;
    if (line.dialled != line.carrier) end(line.dialled, "");
    if (!addresses[port]) end(line.carrier, "it is no longer listed");
    line.address = addresses[port];
    line.dial_at = line.backoff = {};
    if (!line.address) line.name.clear();
  }
}

void Switchboard::send_note(Port port, link::Bytes note) {
  link::FrameWriter<Introduction::capacity> writer;
  if (lines_[port].up) write(port, SideNote::seal(note, writer));
}

void Switchboard::write(Port port, link::Bytes bytes) { transport_.send(lines_[port].carrier, bytes); }

void Switchboard::link_is_up(Port port) {
  Line& line = lines_[port];
  line.up = true;
  line.backoff = {};
  calls_.at(line.carrier).deadline.reset();
  log(link_log_,
      fmt::format("linked to {}{}", line.name, is_listed(port) ? "" : ", which is not listed here"));
}

void Switchboard::hang_up(Port port, const std::string& why) { hang_ups_.emplace(lines_[port].carrier, why); }

void Switchboard::run() {
  origin_ = since_boot();
  finish_turn();
  transport_.run();
}

void Switchboard::post(std::function<void()> task) {
  transport_.post([this, task = std::move(task)] {
    advance_clock();
    task();
    finish_turn();
  });
}

void Switchboard::on_open(ConnectionId connection, const std::string& remote_host) {
  advance_clock();
  Call& call = calls_[connection];
  call.host = remote_host;
  call.deadline = now_ + patience_;
  link::FrameWriter<Introduction::capacity> writer;
  const Name wanted = call.dialled_for == no_port ? Name{} : Name::of(lines_[call.dialled_for].name);
  transport_.send(connection, Introduction{id_, wanted}.seal(writer));
  finish_turn();
}

void Switchboard::on_bytes(ConnectionId connection, link::Bytes bytes) {
  advance_clock();
  hear(connection, bytes);
  finish_turn();
}

void Switchboard::on_closed(ConnectionId connection, const std::string& remote_host, const std::string& why) {
  advance_clock();
  if (const auto call = calls_.find(connection); call == calls_.end()) {
    log(stranger_log_, fmt::format("refused a connection from {}: {}", remote_host, why));
  } else {
    const bool not_picked = call->second.peer && call->second.port == no_port;
    end(connection, not_picked ? "" : why);
  }
  finish_turn();
}

void Switchboard::on_alarm() {
  advance_clock();
  alarm_at_.reset();
  finish_turn();
}

void Switchboard::advance_clock() {
  // Events may be served after the alarm was due, and the clock must not go back behind them.
  const Duration expected = std::max(now_, alarm_at_.value_or(now_));
  now_ = since_boot() - origin_;
  const Duration lateness = now_ - expected;
  if (lateness <= heartbeat_ / 2 + 1ms) return;
  origin_ += lateness;
  now_ -= lateness;
  if (lateness > (timeout_ - heartbeat_) / 2) client_.on_stall();
}

void Switchboard::finish_turn() {
  Duration wait = std::min(heartbeat_, expire_calls());
  do {
    while (!hang_ups_.empty()) {
      const auto hang_up = hang_ups_.extract(hang_ups_.begin());
      end(hang_up.key(), hang_up.mapped());
    }
    wait = std::min(wait, client_.on_turn());
  } while (!hang_ups_.empty());
  wait = std::min(wait, dial_due_lines());
  if (alarm_at_ && *alarm_at_ <= now_ + wait) return;
  alarm_at_ = now_ + wait;
  transport_.set_alarm(wait);
}

Duration Switchboard::dial_due_lines() {
  Duration wait = Duration::max();
  for (Port port = 0; port < degree(); ++port) {
    Line& line = lines_[port];
    if (!line.address || line.carrier != 0 || line.dialled != 0) continue;
    if (line.dial_at > now_) {
      wait = std::min(wait, line.dial_at - now_);
    } else {
      line.dialled = transport_.dial(*line.address);
      calls_[line.dialled].dialled_for = port;
    }
  }
  return wait;
}

Duration Switchboard::expire_calls() {
  Duration wait = Duration::max();
  for (const auto& [connection, call] : calls_) {
    if (!call.deadline) continue;
    if (*call.deadline > now_) {
      wait = std::min(wait, *call.deadline - now_);
    } else {
      hang_ups_.emplace(connection, "no greeting in time");
    }
  }
  return wait;
}

void Switchboard::hear(ConnectionId connection, link::Bytes bytes) {
  for (; !bytes.empty(); bytes = bytes.subspan(1)) {
    const auto found = calls_.find(connection);
    if (found == calls_.end()) return;
    Call& call = found->second;
    if (call.peer) {
      if (!take_own_frames(connection, bytes))
        return end(connection, "it is linked to another node that has this node's name");
      if (call.port == no_port) connect_to_port(connection);
      if (!calls_.contains(connection)) return;
      lines_[call.port].heard_at = now_;
      return client_.on_bytes(call.port, bytes);
    }
    const link::Framing framing = call.reader.take(bytes.front());
    if (framing == link::Framing::incomplete) continue;
    if (framing == link::Framing::intact && call.reader.content()[0] == SideNote::frame_type) {
      client_.on_note(no_port, call.reader.content().subspan(1));
      return end(connection, "");
    }
    Introduction introduction;
    const std::string flaw =
        introduction.read(framing == link::Framing::intact ? call.reader.content() : link::Bytes{});
    if (!flaw.empty()) return end(connection, flaw);
    meet(connection, introduction);
  }
}

/// Returns false if one says that this node's name is taken.
bool Switchboard::take_own_frames(ConnectionId connection, link::Bytes bytes) {
  Call& call = calls_.at(connection);
  return std::ranges::all_of(bytes, [&](std::uint8_t byte) {
    if (call.reader.take(byte) != link::Framing::intact) return true;
    const link::Bytes content = call.reader.content();
    if (content[0] == SideNote::frame_type) client_.on_note(call.port, content.subspan(1));
    return content[0] != NameTaken::frame_type;
  });
}

void Switchboard::meet(ConnectionId connection, const Introduction& introduction) {
  Call& call = calls_.at(connection);
  call.peer = introduction.from;
  if (const std::string objection = objection_to(call, introduction); !objection.empty())
    return end(connection, objection);
  if (name_is_taken(introduction.from)) return dismiss(connection, "a running node has that name already");
  if (introduction.from.name < id_.name) return;
  const Port port = port_named(introduction.from.name.text());
  const bool both_dialled =
      port != no_port && lines_[port].carrier != 0 && calls_.at(lines_[port].carrier).peer == call.peer;
  if (both_dialled) return end(connection, "");
  connect_to_port(connection);
}

std::string Switchboard::objection_to(const Call& call, const Introduction& introduction) const {
  const std::string name = introduction.from.name.text();
  if (introduction.from == id_) return "that is this node itself";
  if (name == id_.name.text()) return "it has this node's name";
  if (call.dialled_for != no_port && name != lines_[call.dialled_for].name)
    return fmt::format("the node there is named {}", name);
  if (call.dialled_for == no_port && introduction.wanted != id_.name)
    return fmt::format("it expects a node named {} here", introduction.wanted.text());
  return "";
}

/// Only a holder that has fallen silent can be the caller's former self.
bool Switchboard::name_is_taken(const NodeId& peer) const {
  const Port port = port_named(peer.name.text());
  if (port == no_port || lines_[port].carrier == 0) return false;
  const Line& line = lines_[port];
  return calls_.at(line.carrier).peer != peer && now_ - line.heard_at < 4 * heartbeat_;
}

void Switchboard::dismiss(ConnectionId connection, const std::string& why) {
  link::FrameWriter<Introduction::capacity> writer;
  transport_.send_last(connection, NameTaken::seal(writer));
  end(connection, why);
}

void Switchboard::connect_to_port(ConnectionId connection) {
  Call& call = calls_.at(connection);
  const std::string name = call.peer->name.text();
  Port port = port_named(name);
  if (port == no_port) port = port_named("");
  if (port == no_port) return end(connection, "there is no room for another unlisted node");
  Line& line = lines_[port];
  if (line.carrier != 0 && calls_.at(line.carrier).peer != call.peer)
    dismiss(line.carrier, "it has restarted");
  if (line.carrier != 0) end(line.carrier, "it has connected anew");
  line.heard_at = now_;
  line.name = name;
  line.carrier = connection;
  call.port = port;
  client_.on_carrier(port, true);
}

Port Switchboard::port_named(const std::string& name) const {
  const auto line = std::ranges::find(lines_, name, &Line::name);
  return line == lines_.end() ? no_port : static_cast<Port>(line - lines_.begin());
}

/// An empty `why` is not worth a line.
void Switchboard::end(ConnectionId connection, const std::string& why) {
  const auto entry = calls_.extract(connection);
  if (entry.empty()) return;
  transport_.close(connection);
  const Call& call = entry.mapped();
  const Port port = call.port != no_port ? call.port : call.dialled_for;
  if (port == no_port) {
    const std::string who = call.peer ? call.peer->name.text() : "a connection";
    if (!why.empty()) log(refusal_log_, fmt::format("refused {} from {}: {}", who, call.host, why));
    return;
  }
  Line& line = lines_[port];
  if (line.dialled == connection) line.dialled = 0;
  line.backoff = std::clamp(2 * line.backoff, first_backoff, longest_backoff);
  line.dial_at = now_ + line.backoff - system_random<std::uint32_t>() % (line.backoff / 2).count() * 1ms;
  if (line.carrier != 0 && line.carrier != connection) return;
  if (std::exchange(line.up, false)) {
    log(link_log_, fmt::format("lost {}: {}", line.name, why));
  } else if (!why.empty()) {
    log(refusal_log_, fmt::format("no link to {} at {}: {}", line.name,
                                  line.address ? line.address->text() : call.host, why));
  }
  if (std::exchange(line.carrier, 0) != 0) client_.on_carrier(port, false);
  if (!line.address) line.name.clear();
}

void Switchboard::log(LogLimit& limit, const std::string& line) {
  if (limit.admits(line, now_)) client_.log(line);
}

}  // namespace elect::live
