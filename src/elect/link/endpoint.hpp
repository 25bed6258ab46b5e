#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "elect/link/delivery.hpp"
#include "elect/link/events.hpp"
#include "elect/link/frame.hpp"
#include "elect/protocol/port.hpp"
#include "elect/protocol/wire.hpp"

namespace elect::link {

/// Raise it with any change to a frame, or to the fields or order of a protocol's messages.
inline constexpr std::uint16_t wire_version = 2;

enum class FrameType : std::uint8_t { hello = 1, session };

using Nonce = std::uint32_t;

/// A hello is its type, the wire version, this, and the sender's identity.
template <std::size_t TermCount>
struct Hello {
  std::uint64_t first_draw = 0;  ///< It shows a shared seed whichever ports are joined.
  Nonce nonce = 0;               ///< Never 0, which stands for none.
  Nonce echo = 0;                ///< The receiver's nonce, once the sender has accepted its hello.
  Milliseconds heartbeat = 0;
  std::array<std::uint32_t, TermCount> terms{};
  ELECT_FIELDS(first_draw, nonce, echo, heartbeat, terms)
};

/// What a call did that the protocol must hear of.
enum class Change : std::uint8_t {
  none,
  up,
  down,
  interrupted,  ///< Down, but the neighbour is still there, so it may be back in a moment.
  renewed,      ///< Up, after a down that was held back.
};

/// One end of a link, with its buffers. A host keeps one for each port, and Station drives it. Only
/// `transmit` writes, so the host is never asked to while a protocol's handler is on the stack.
///
/// A session is a pair of nonces. An end draws a new one whenever it gives up a session, and never
/// because of a hello that comes while it is greeting. So resets cannot chase each other for ever.
///
/// `noinline` keeps a function's locals off the stack while the protocol runs, for firmware's sake.
template <std::size_t MaxMessageSize, class Outbox, class Id, std::size_t TermCount = 1>
class Endpoint {
 public:
  static constexpr std::size_t hello_size =
      1 + sizeof wire_version + wire::size_of<Hello<TermCount>> + wire::size_of<Id>;
  static constexpr std::size_t message_offset = 1 + wire::size_of<Stamp>;
  static constexpr std::size_t capacity = std::max(hello_size, message_offset + MaxMessageSize);

  bool is_up() const { return state_ == State::up; }

  /// While it is paused, the neighbour keeps its messages. They come when it is resumed.
  void pause(bool paused) { paused_ = paused; }

  Change carrier(auto& host, Port port, bool present, Milliseconds now) {
    if (present == (state_ != State::no_carrier)) return Change::none;
    told_ = 0;
    written_at_ = now;
    if (present) return begin_anew(host, port, Down::carrier, now);
    const Change change = leave(host, port, Down::carrier, State::no_carrier);
    return std::exchange(held_, false) ? Change::down : change;
  }

  /// After `Change::interrupted`. The next change is then `renewed`, or else `down` once the carrier goes
  /// or a timeout has passed.
  void hold_back() { held_ = true; }

  [[gnu::noinline]] Change take(auto& host, Port port, std::uint8_t byte, Milliseconds now) {
    if (state_ == State::no_carrier) return Change::none;
    const Framing framing = reader_.take(byte);
    if (framing == Framing::damaged) notice(Symptom::noise);
    if (framing != Framing::intact) return Change::none;
    const auto type = static_cast<FrameType>(reader_.content()[0]);
    if (type == FrameType::hello) return on_hello(host, port, now);
    return type == FrameType::session ? on_session(host, port, now) : Change::none;
  }

  /// After a `take`, and until the next.
  bool has_message() const { return has_message_; }

  [[gnu::noinline]] Bytes take_message() {
    has_message_ = false;
    return reader_.content().subspan(message_offset);
  }

  /// Reports why the session cannot go on, and gives it up.
  Change break_off(auto& host, Port port, Refusal::Cause cause, Milliseconds now) {
    tell(host, port, {cause});
    return begin_anew(host, port, Down::loss, now);
  }

  /// Where to write a message of this size. Null if it is lost, since the link is down or about to be.
  std::uint8_t* send(std::uint8_t size) {
    if (!is_up() || overflowed_) return nullptr;
    std::uint8_t* place = delivery_.outbox.add(size);
    overflowed_ = place == nullptr;
    return place;
  }

  Change tick(auto& host, Port port, Milliseconds now) {
    if (state_ == State::no_carrier) return Change::none;
    if (overflowed_) return break_off(host, port, Cause::backlog, now);
    if (now - written_at_ >= period(host.timing())) owes_frame_ = true;
    if (now - heard_at_ < host.timing().timeout) return Change::none;
    if (is_up()) return begin_anew(host, port, Down::timeout, now);
    diagnose(host, port, now);
    return std::exchange(held_, false) ? Change::down : Change::none;
  }

  /// Writes what is due, as far as the host has room.
  void transmit(auto& host, Port port, Milliseconds now) {
    if (is_up() && !paused_ && (delivery_.request_missing() || delivery_.owes_acknowledgement()))
      owes_frame_ = true;
    if (has_to_write()) write_frames(host, port, now);
  }

  Milliseconds due_in(const Timing& timing, Milliseconds now) const {
    if (state_ == State::no_carrier) return never;
    if (overflowed_) return 0;
    const Milliseconds retry = 1 + timing.heartbeat / 16;
    return std::min(has_to_write() ? retry : remaining(period(timing), now - written_at_),
                    remaining(timing.timeout, now - heard_at_));
  }

 private:
  enum class State : std::uint8_t { no_carrier, greeting, up };
  /// What keeps a link from coming up. A later one explains an earlier one.
  enum class Symptom : std::uint8_t { none, noise, unanswered, refused };
  using Cause = Refusal::Cause;

  static Milliseconds remaining(Milliseconds period, Milliseconds elapsed) {
    return period - std::min(period, elapsed);
  }

  // It differs by direction, so that an end never accepts its own frames.
  static std::uint32_t session(Nonce from, Nonce to) { return std::rotl(from, 16) ^ to; }

  Milliseconds period(const Timing& timing) const {
    return is_up() ? std::min(timing.heartbeat, their_heartbeat_) : timing.heartbeat;
  }

  bool has_to_write() const { return owes_frame_ || !delivery_.outbox.next().empty(); }

  [[gnu::noinline]] void write_frames(auto& host, Port port, Milliseconds now) {
    while (has_to_write()) {
      const Bytes message = delivery_.outbox.next();
      if (!host.has_room(port, frame_overhead + (is_up() ? message_offset + message.size() : hello_size))) {
        // Sooner than the neighbour's timeout, which would hide the cause.
        if (now - written_at_ > (host.timing().heartbeat + host.timing().timeout) / 2)
          tell(host, port, {Cause::queue_full});
        return;
      }
      FrameWriter<capacity> writer;
      std::uint8_t* end =
          is_up() ? put_session(writer.content(), message) : put_hello(writer.content(), host);
      owes_frame_ = false;
      written_at_ = now;
      host.write(port, writer.frame(writer.seal(end)));
    }
  }

  [[gnu::noinline]] std::uint8_t* put_session(std::uint8_t* out, Bytes message) {
    out = wire::put(wire::put(out, FrameType::session), delivery_.stamp(session(nonce_, their_nonce_)));
    if (!message.empty()) delivery_.outbox.advance();
    return std::copy(message.begin(), message.end(), out);
  }

  [[gnu::noinline]] std::uint8_t* put_hello(std::uint8_t* out, auto& host) const {
    out = wire::put(wire::put(out, FrameType::hello), wire_version);
    out = wire::put(out, Hello<TermCount>{host.station_state().seed, nonce_, their_nonce_,
                                          host.timing().heartbeat, host.terms()});
    return wire::put<Id>(out, host.identity());
  }

  Change leave(auto& host, Port port, Down why, State next) {
    const bool was_up = std::exchange(state_, next) == State::up;
    delivery_.begin();
    overflowed_ = false;
    owes_frame_ = next == State::greeting;
    if (!was_up) return Change::none;
    host.link_down(port, why);
    return why == Down::neighbour ? Change::interrupted : Change::down;
  }

  Change begin_anew(auto& host, Port port, Down why, Milliseconds now) {
    nonce_ = std::max<Nonce>(host.random(), 1);
    their_nonce_ = 0;
    heard_at_ = now;
    symptom_ = earlier_symptom_ = Symptom::none;
    return leave(host, port, why, State::greeting);
  }

  Change come_up(auto& host, Port port, Milliseconds now) {
    state_ = State::up;
    told_ = 0;
    heard_at_ = now;
    owes_frame_ = true;  // It brings the other end up.
    host.link_up(port);
    return std::exchange(held_, false) ? Change::renewed : Change::up;
  }

  void tell(auto& host, Port port, const Refusal& refusal) {
    const auto bit = static_cast<std::uint16_t>(1 << static_cast<int>(refusal.cause));
    if ((told_ & bit) == 0) host.refused(port, refusal);
    told_ |= bit;
  }

  void notice(Symptom symptom) { symptom_ = std::max(symptom_, symptom); }

  /// A plug that goes in makes noise too, so a symptom counts once it has been seen in two timeouts running.
  void diagnose(auto& host, Port port, Milliseconds now) {
    if (symptom_ == earlier_symptom_ && (symptom_ == Symptom::noise || symptom_ == Symptom::unanswered))
      tell(host, port, {symptom_ == Symptom::noise ? Cause::noise : Cause::unanswered});
    earlier_symptom_ = std::exchange(symptom_, Symptom::none);
    heard_at_ = now;
  }

  Change refuse(auto& host, Port port, const Refusal& refusal, Milliseconds now) {
    const Change change = is_up() ? begin_anew(host, port, Down::neighbour, now) : Change::none;
    their_nonce_ = 0;
    notice(Symptom::refused);
    tell(host, port, refusal);
    return change;
  }

  Change on_hello(auto& host, Port port, Milliseconds now) {
    Bytes rest = reader_.content().subspan(1);
    std::uint16_t version = 0;
    if (!wire::take(rest, version)) return Change::none;
    if (version != wire_version) return refuse(host, port, {Cause::version, wire_version, version}, now);
    const auto size = static_cast<std::uint32_t>(reader_.content_size());
    Hello<TermCount> hello;
    Id neighbour{};
    if (size != hello_size || !wire::take(rest, hello) || !wire::take(rest, neighbour))
      return refuse(host, port, {Cause::layout, hello_size, size}, now);
    if (is_up()) {
      const bool repeated = hello.nonce == their_nonce_ && hello.echo == nonce_;
      return repeated ? Change::none : begin_anew(host, port, Down::neighbour, now);
    }
    if constexpr (wire::size_of<Id> != 0) {
      if (neighbour == host.identity()) return refuse(host, port, {Cause::own_identity}, now);
    }
    return consider(host, port, hello, now);
  }

  Change consider(auto& host, Port port, const Hello<TermCount>& hello, Milliseconds now) {
    if (hello.first_draw == host.station_state().seed) return refuse(host, port, {Cause::shared_seed}, now);
    for (std::uint32_t term = 0; term != TermCount; ++term) {
      const std::uint32_t ours = host.terms()[term], theirs = hello.terms[term];
      if (ours != theirs) return refuse(host, port, {Cause::settings, ours, theirs, term}, now);
    }
    if (std::exchange(their_nonce_, hello.nonce) != hello.nonce) owes_frame_ = true;
    their_heartbeat_ = std::max<Milliseconds>(hello.heartbeat, 1);
    notice(Symptom::unanswered);
    return hello.echo == nonce_ ? come_up(host, port, now) : Change::none;
  }

  Change on_session(auto& host, Port port, Milliseconds now) {
    Bytes rest = reader_.content().subspan(1);
    Stamp stamp;
    if (!wire::take(rest, stamp) || their_nonce_ == 0 || stamp.session != session(their_nonce_, nonce_))
      return Change::none;
    if (reader_.content_size() > capacity)
      return is_up() ? break_off(host, port, Cause::invalid, now) : Change::none;
    const Change change = is_up() ? Change::none : come_up(host, port, now);
    heard_at_ = now;
    has_message_ = delivery_.take(stamp, !rest.empty(), !paused_);
    return delivery_.is_hopeless() ? break_off(host, port, Cause::lossy, now) : change;
  }

  Nonce nonce_ = 0, their_nonce_ = 0;
  Milliseconds heard_at_ = 0;  ///< While it is greeting: when it last looked for a symptom.
  Milliseconds written_at_ = 0, their_heartbeat_ = 0;
  std::uint16_t told_ = 0;  ///< A bit for each cause.
  State state_ = State::no_carrier;
  Symptom symptom_ = Symptom::none, earlier_symptom_ = Symptom::none;
  bool owes_frame_ = false, paused_ = false, overflowed_ = false, has_message_ = false;
  bool held_ = false;  ///< The link is down, and the protocol has not been told.
  FrameReader<capacity> reader_;
  Delivery<Outbox> delivery_;
};

}  // namespace elect::link
