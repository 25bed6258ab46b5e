// Messages in order and once, within one session, on a line that loses frames but keeps their order.
//
// Every frame says how many messages went before it. On such a line a gap proves a loss, so no timer
// has to guess, and a slow line is never burdened with a repeat that was not needed.
#pragma once

#include <cstdint>

#include "elect/link/outbox.hpp"

namespace elect::link {

/// Follows the type of every frame of a session.
struct Stamp {
  std::uint32_t session = 0;
  Sequence sequence = 0;         ///< Of the frame's message, or else of the next one.
  Sequence received = 0;         ///< The sender has all of the receiver's messages before this one.
  std::uint8_t pass = 0;         ///< How often the sender has gone back to send again.
  std::uint8_t wanted_pass = 0;  ///< How often it has asked the receiver to.
  ELECT_FIELDS(session, sequence, received, pass, wanted_pass)
};

template <class Outbox>
class Delivery {
 public:
  /// A message that is asked for this often in vain is taken never to come.
  static constexpr std::uint8_t max_requests = 24;

  Outbox outbox;

  void begin() {
    outbox.clear();
    received_ = 0;
    pass_ = wanted_pass_ = requests_ = unacknowledged_ = 0;
    missing_ = false;
  }

  /// For a frame that is about to be written.
  Stamp stamp(std::uint32_t session) {
    unacknowledged_ = 0;
    return {session, outbox.next_sequence(), received_, pass_, wanted_pass_};
  }

  /// Returns whether the frame's message is to be delivered. One that is not `welcome` counts as lost.
  bool take(const Stamp& stamp, bool has_message, bool welcome) {
    outbox.acknowledge(stamp.received);
    if (stamp.wanted_pass != pass_) outbox.rewind();
    pass_ = stamp.wanted_pass;
    const int gap = distance(received_, stamp.sequence);
    if (has_message && welcome && (gap == 0 || (gap > 0 && Outbox::latest_only))) {
      received_ = static_cast<Sequence>(stamp.sequence + 1);
      requests_ = 0;
      missing_ = false;
      if (!owes_acknowledgement()) ++unacknowledged_;
      return true;
    }
    // The gaps of an earlier pass have been asked for already.
    if (stamp.pass == wanted_pass_ && gap + (has_message ? 1 : 0) > 0) missing_ = true;
    return false;
  }

  /// Returns whether something is missing, which the next stamp then asks for.
  bool request_missing() {
    if (!missing_) return false;
    missing_ = false;
    ++wanted_pass_;
    ++requests_;
    return true;
  }

  bool is_hopeless() const { return requests_ >= max_requests; }

  /// Otherwise acknowledgements wait for a frame that goes anyway.
  bool owes_acknowledgement() const { return unacknowledged_ == 32; }

 private:
  Sequence received_ = 0;
  std::uint8_t pass_ = 0, wanted_pass_ = 0;
  std::uint8_t requests_ = 0;        ///< Since the last message came.
  std::uint8_t unacknowledged_ = 0;  ///< Messages taken since the last stamp.
  bool missing_ = false;
};

}  // namespace elect::link
