// The re-election mode: a host for link::Station, and its C functions.
#include "elect.h"

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "board.hpp"
#include "elect/algorithms/lasting/reelection.hpp"

namespace elect::firmware {
namespace {

using Id = std::array<std::uint8_t, ELECT_IDENTITY_SIZE>;
using Protocol = Reelection<Id, std::uint64_t>;
using Link =
    link::Endpoint<wire::max_size<Protocol::Message>, link::Outbox<std::array<std::uint8_t, 1024>>, Id>;

enum class StepDown : std::uint8_t { no, rotate, resign };

class Module : public Board {
 public:
  static elect_error check(const elect_config& config) {
    if (config.identity_size == 0 || config.identity_size > ELECT_IDENTITY_SIZE)
      return ELECT_ERROR_IDENTITY_SIZE;
    return config.identity != nullptr ? ELECT_OK : ELECT_ERROR_NULL;
  }

  Module(const elect_config& config, Milliseconds now)
      : Board(config),
        min_members_(std::max<std::uint16_t>(config.min_members, 1)),
        ready_at_(now + (config.boot_grace_ms != 0 ? config.boot_grace_ms : 2 * timing().timeout)) {
    std::memcpy(identity_.data(), config.identity, config.identity_size);
    protocol_.newcomer = true;
  }

  auto station() { return link::Station<Protocol, Module>(*this); }

  elect_error start(Milliseconds now) {
    // Two boards' tokens then differ unless the boards share both their seed and their identity.
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(identity_);
    token_identity_ = first_draw() + halves[0] * 0x9e3779b97f4a7c15 + halves[1];
    now_ = now;
    station().start();
    for (Port each = 0; each < degree(); ++each) station().carrier(each, true, now);
    return ELECT_OK;
  }

  elect_error receive(Port port, link::Bytes bytes, Milliseconds now) {
    station().receive(port, bytes, now_ = now);
    return ELECT_OK;
  }

  elect_error tick(Milliseconds now) {
    now_ = now;
    if (postponed_ != StepDown::no) step_down(std::exchange(postponed_, StepDown::no));
    if (std::exchange(tied_, false))
      station().command([](Protocol& protocol, auto& node) { protocol.on_reelect(node); }, now);
    station().tick(now);
    if (protocol_.newcomer && until(ready_at_, now) == 0)
      station().command([](Protocol& protocol, auto& node) { protocol.on_ready(node); }, now);
    return ELECT_OK;
  }

  Milliseconds due_in(Milliseconds now) const {
    if (postponed_ != StepDown::no || tied_) return 0;
    return std::min(link::Station<Protocol, const Module>(*this).due_in(now),
                    protocol_.newcomer ? until(ready_at_, now) : link::never);
  }

  // Not at the end of the running call: a lone module that resigns whenever it leads would never return.
  void postpone(StepDown how) { postponed_ = std::max(postponed_, how); }

  elect_error step_down(StepDown how) {
    station().command(
        [how](Protocol& protocol, auto& node) {
          how == StepDown::resign ? protocol.on_resign(node) : protocol.on_rotate(node);
        },
        now_);
    return ELECT_OK;
  }

  Protocol& protocol() { return protocol_; }
  static Port degree() { return ELECT_PORTS; }
  EpochPort& port(Port port) { return ports_[port]; }
  Link& endpoint(Port port) { return links_[port]; }
  const Link& endpoint(Port port) const { return links_[port]; }
  const Id& identity() const { return identity_; }
  std::uint64_t token_identity() const { return token_identity_; }
  Protocol::Settings settings() const { return {min_members_}; }
  std::array<std::uint32_t, 1> terms() const { return {min_members_}; }

  static void link_up(Port /*port*/) {}
  static void link_down(Port /*port*/, link::Down /*why*/) {}
  void refused(Port port, const link::Refusal& refusal) const { tell(error_of(refusal), port); }

  void fail(const char* why) {
    tied_ = tied_ || why == equal_draws;
    tell(why == shared_identity ? ELECT_ERROR_SHARED_IDENTITY : error_of(why));
  }

  [[gnu::noinline]] void report(const Standing<Id>& standing) const {
    elect_status status{standing.epoch, {}, standing.members, role_of(standing.role), standing.settled};
    std::memcpy(status.leader, standing.leader.data(), sizeof status.leader);
    tell(status);
  }

 private:
  std::uint16_t min_members_;
  Milliseconds ready_at_, now_ = 0;
  StepDown postponed_ = StepDown::no;
  bool tied_ = false;  ///< The epoch can have no winner.
  Id identity_{};
  std::uint64_t token_identity_ = 0;
  Protocol protocol_;
  std::array<EpochPort, ELECT_PORTS> ports_{};
  std::array<Link, ELECT_PORTS> links_{};
};

static_assert(sizeof(Link) <= ELECT_LINK_SIZE &&
              Link::capacity + link::frame_overhead == ELECT_MAX_FRAME_SIZE);
static_assert(link::never == ELECT_NEVER);

/// Null unless it is started.
const Module* started(const void* storage) {
  const auto* module = static_cast<const Module*>(storage);
  return module != nullptr && module->is_started() ? module : nullptr;
}

elect_error step_down(void* storage, StepDown how) {
  if (started(storage) == nullptr || !started(storage)->is_busy())
    return Board::enter<Module>(storage, [how](Module& self) { return self.step_down(how); });
  static_cast<Module*>(storage)->postpone(how);
  return ELECT_OK;
}

}  // namespace

extern "C" {

elect_error elect_init(elect_module* module, const elect_config* config, uint32_t now) {
  return Board::create<Module>(module, config, now);
}

elect_error elect_on_bytes(elect_module* module, unsigned port, const uint8_t* bytes, size_t size,
                           uint32_t now) {
  return Board::on_bytes<Module>(module, port, bytes, size, now);
}

elect_error elect_on_link(elect_module* module, unsigned port, bool connected, uint32_t now) {
  if (port >= ELECT_PORTS) return ELECT_ERROR_PORT;
  return Board::enter<Module>(module, [=](Module& self) {
    self.station().carrier(port, connected, now);
    return ELECT_OK;
  });
}

elect_error elect_tick(elect_module* module, uint32_t now) {
  return Board::enter<Module>(module, [now](Module& self) { return self.tick(now); });
}

elect_error elect_resign(elect_module* module) { return step_down(module, StepDown::resign); }
elect_error elect_rotate(elect_module* module) { return step_down(module, StepDown::rotate); }

uint32_t elect_due_in(const elect_module* module, uint32_t now) {
  const Module* self = started(module);
  return self != nullptr ? self->due_in(now) : ELECT_NEVER;
}

bool elect_link_is_up(const elect_module* module, unsigned port) {
  const Module* self = started(module);
  return self != nullptr && port < ELECT_PORTS && self->endpoint(port).is_up();
}

}  // extern "C"
}  // namespace elect::firmware
