#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "elect/link/events.hpp"
#include "elect/link/frame.hpp"
#include "elect/protocol/port.hpp"
#include "elect/protocol/wire.hpp"

namespace elect::link {

/// Raise it with any change to a frame, or to the fields or order of a protocol's messages.
inline constexpr std::uint16_t wire_version = 1;

enum class FrameType : std::uint8_t { hello = 1, heartbeat, message };

using Nonce = std::uint64_t;

/// Never 0, which stands for none.
Nonce draw_nonce(auto& host) {
  const Nonce high = host.random();
  return high << 32 | host.random() | 1;
}

/// A hello is its type, the wire version, this, and the sender's identity.
template <std::size_t TermCount>
struct Hello {
  Nonce boot = 0;  ///< The node's first draw. It shows a shared seed whichever ports are joined.
  Nonce nonce = 0;
  Nonce echo = 0;  ///< The receiver's nonce, once the sender has accepted its hello.
  Milliseconds heartbeat = 0;
  std::array<std::uint32_t, TermCount> terms{};
  ELECT_FIELDS(boot, nonce, echo, heartbeat, terms)
};

/// Follows the type of a heartbeat or a message.
struct Stamp {
  std::uint64_t session = 0;
  std::uint32_t sequence = 0;  ///< The messages sent before it in this session.
  ELECT_FIELDS(session, sequence)
};

/// What a call did that the protocol must hear of.
enum class Change : std::uint8_t {
  none,
  up,
  down,
  interrupted,  ///< Down, but the neighbour is still there, so it may be back in a moment.
  renewed,      ///< Up, after a down that was held back.
  message,
};

/// One end of a link, with its buffers. A host keeps one for each port, and Station drives it.
///
/// A session is a pair of nonces. An end draws a new one whenever it gives up a session, and never
/// because of a hello that comes while it is greeting. So resets cannot chase each other for ever.
///
/// `noinline` keeps a function's locals off the stack while the protocol runs, for firmware's sake.
template <class Message, class Id, std::size_t TermCount = 1>
class Endpoint {
 public:
  static constexpr std::size_t hello_size =
      1 + sizeof wire_version + wire::size_of<Hello<TermCount>> + wire::size_of<Id>;
  static constexpr std::size_t message_offset = 1 + wire::size_of<Stamp>;
  static constexpr std::size_t capacity = std::max(hello_size, message_offset + wire::max_size<Message>);

  bool is_up() const { return state_ == State::up; }

  /// While the link is up.
  const Id& neighbour() const { return neighbour_; }

  void start(Nonce boot) {
    boot_ = boot;
    state_ = State::no_carrier;
  }

  Change carrier(auto& host, Port port, bool present, Milliseconds now) {
    if (present == (state_ != State::no_carrier)) return Change::none;
    refusals_told_ = 0;
    if (present) return begin_anew(host, port, Down::carrier, now);
    const Change change = leave(host, port, Down::carrier, State::no_carrier);
    return std::exchange(held_, false) ? Change::down : change;
  }

  /// After `Change::interrupted`. The next change is then `renewed`, or else `down` once the carrier goes
  /// or the ended session would have timed out.
  void hold_back() { held_ = true; }

  [[gnu::noinline]] Change take(auto& host, Port port, std::uint8_t byte, Milliseconds now) {
    if (state_ == State::no_carrier) return Change::none;
    const Framing framing = reader_.take(byte);
    if (framing == Framing::incomplete) return Change::none;
    if (framing == Framing::damaged) return reject(host, port, now);
    const auto type = static_cast<FrameType>(reader_.content()[0]);
    return type == FrameType::hello ? on_hello(host, port, now) : on_stamped(host, port, type, now);
  }

  /// After `take` has returned `Change::message`.
  [[gnu::noinline]] Bytes message() const { return reader_.content().subspan(message_offset); }

  /// Gives up the session, if there is one, because what came is unusable.
  Change reject(auto& host, Port port, Milliseconds now) {
    return is_up() ? begin_anew(host, port, Down::loss, now) : Change::none;
  }

  void send(auto& host, Port port, const auto& message) {
    if (is_up()) send_stamped(host, port, FrameType::message, wire::encode<Message>(body(), message));
  }

  [[gnu::noinline]] Change tick(auto& host, Port port, Milliseconds now) {
    if (due_in(host.timing(), now) > 0) return Change::none;
    const bool silent = now - heard_at_ >= host.timing().timeout;
    if (silent && is_up()) return begin_anew(host, port, Down::timeout, now);
    beat(host, port, now);
    return silent && std::exchange(held_, false) ? Change::down : Change::none;
  }

  Milliseconds due_in(const Timing& timing, Milliseconds now) const {
    if (state_ == State::no_carrier) return never;
    if (!is_up() && !held_) return remaining(timing.heartbeat, now - beat_at_);
    return std::min(remaining(std::min(timing.heartbeat, their_heartbeat_), now - beat_at_),
                    remaining(timing.timeout, now - heard_at_));
  }

 private:
  enum class State : std::uint8_t { no_carrier, greeting, up };
  using Cause = Refusal::Cause;

  static Milliseconds remaining(Milliseconds period, Milliseconds elapsed) {
    return period - std::min(period, elapsed);
  }

  // It differs by direction, so that an end never accepts its own frames.
  static std::uint64_t session(Nonce from, Nonce to) { return std::rotl(from, 32) ^ to; }

  std::uint8_t* body() { return writer_.content() + message_offset; }

  [[gnu::noinline]] void stamp(FrameType type) {
    wire::put(wire::put(writer_.content(), type), Stamp{session(nonce_, their_nonce_), sent_});
    if (type == FrameType::message) ++sent_;
  }

  void send_stamped(auto& host, Port port, FrameType type, std::uint8_t* end) {
    stamp(type);
    flush(host, port, end);
  }

  void flush(auto& host, Port port, std::uint8_t* end) { host.write(port, writer_.frame(writer_.seal(end))); }

  void beat(auto& host, Port port, Milliseconds now) {
    beat_at_ = now;
    if (is_up()) return send_stamped(host, port, FrameType::heartbeat, body());
    std::uint8_t* end = wire::put(wire::put(writer_.content(), FrameType::hello), wire_version);
    end =
        wire::put(end, Hello<TermCount>{boot_, nonce_, their_nonce_, host.timing().heartbeat, host.terms()});
    flush(host, port, wire::put<Id>(end, host.identity()));
  }

  Change leave(auto& host, Port port, Down why, State next) {
    const bool was_up = is_up();
    state_ = next;
    if (!was_up) return Change::none;
    host.link_down(port, why);
    return why == Down::loss || why == Down::neighbour ? Change::interrupted : Change::down;
  }

  Change begin_anew(auto& host, Port port, Down why, Milliseconds now) {
    const Change change = leave(host, port, why, State::greeting);
    nonce_ = draw_nonce(host);
    their_nonce_ = 0;
    sent_ = received_ = 0;
    beat(host, port, now);
    return change;
  }

  Change come_up(auto& host, Port port, Milliseconds now) {
    state_ = State::up;
    refusals_told_ = 0;
    heard_at_ = now;
    beat(host, port, now);  // It brings the other end up, ahead of any message.
    host.link_up(port, neighbour_);
    return std::exchange(held_, false) ? Change::renewed : Change::up;
  }

  Change refuse(auto& host, Port port, const Refusal& refusal, Milliseconds now) {
    const Change change = is_up() ? begin_anew(host, port, Down::neighbour, now) : Change::none;
    their_nonce_ = 0;
    const auto bit = static_cast<std::uint8_t>(1 << static_cast<int>(refusal.cause));
    if ((refusals_told_ & bit) == 0) host.refused(port, refusal);
    refusals_told_ |= bit;
    return change;
  }

  Change on_hello(auto& host, Port port, Milliseconds now) {
    Bytes rest = reader_.content().subspan(1);
    std::uint16_t version = 0;
    if (!wire::take(rest, version)) return reject(host, port, now);
    if (version != wire_version) return refuse(host, port, {Cause::version, wire_version, version}, now);
    const auto size = static_cast<std::uint32_t>(reader_.content_size());
    Hello<TermCount> hello;
    if (size != hello_size || !wire::take(rest, hello))
      return refuse(host, port, {Cause::layout, hello_size, size}, now);
    if (is_up()) {
      const bool repeated = hello.nonce == their_nonce_ && hello.echo == nonce_;
      return repeated ? Change::none : begin_anew(host, port, Down::neighbour, now);
    }
    if (!wire::take(rest, neighbour_)) return refuse(host, port, {Cause::layout, hello_size, size}, now);
    return consider(host, port, hello, now);
  }

  Change consider(auto& host, Port port, const Hello<TermCount>& hello, Milliseconds now) {
    if constexpr (wire::size_of<Id> != 0) {
      if (neighbour_ == host.identity()) return refuse(host, port, {Cause::own_identity}, now);
    }
    if (hello.boot == boot_) return refuse(host, port, {Cause::shared_seed}, now);
    for (std::uint32_t term = 0; term != TermCount; ++term) {
      const std::uint32_t ours = host.terms()[term], theirs = hello.terms[term];
      if (ours != theirs) return refuse(host, port, {Cause::settings, ours, theirs, term}, now);
    }
    const bool news = hello.nonce != their_nonce_;
    their_nonce_ = hello.nonce;
    their_heartbeat_ = std::max<Milliseconds>(hello.heartbeat, 1);
    if (hello.echo == nonce_) return come_up(host, port, now);
    if (news) beat(host, port, now);
    return Change::none;
  }

  Change on_stamped(auto& host, Port port, FrameType type, Milliseconds now) {
    Bytes rest = reader_.content().subspan(1);
    Stamp stamp;
    if (!wire::take(rest, stamp) || reader_.content_size() > capacity) return reject(host, port, now);
    if (their_nonce_ == 0 || stamp.session != session(their_nonce_, nonce_)) return Change::none;
    // A message cannot open a session. If it comes first, the heartbeat before it was lost.
    const bool expected = type == FrameType::heartbeat ? rest.empty() : type == FrameType::message && is_up();
    if (!expected || stamp.sequence != received_) return begin_anew(host, port, Down::loss, now);
    if (!is_up()) return come_up(host, port, now);
    heard_at_ = now;
    if (type == FrameType::heartbeat) return Change::none;
    ++received_;
    return Change::message;
  }

  Nonce boot_ = 0, nonce_ = 0, their_nonce_ = 0;
  std::uint32_t sent_ = 0, received_ = 0;
  Milliseconds heard_at_ = 0, beat_at_ = 0, their_heartbeat_ = 0;
  State state_ = State::no_carrier;
  std::uint8_t refusals_told_ = 0;  ///< A bit for each cause.
  bool held_ = false;               ///< The link is down, and the protocol has not been told.
  Id neighbour_{};
  FrameReader<capacity> reader_;
  FrameWriter<capacity> writer_;
};

}  // namespace elect::link
