// What both modes share: the callbacks as a link::Station's host, and the guard around each C call.
#pragma once

#include <algorithm>
#include <cstdint>
#include <new>
#include <type_traits>

#include "elect.h"
#include "elect/link/station.hpp"

namespace elect::firmware {

using link::Milliseconds;

class Board {
 public:
  std::uint8_t weight() const { return weight_; }
  link::Timing timing() const { return {heartbeat_, timeout_}; }
  std::uint32_t random() const { return callbacks_.random(callbacks_.context); }

  bool has_room(Port port, std::size_t bytes) const {
    return callbacks_.room == nullptr || callbacks_.room(callbacks_.context, port) >= bytes;
  }

  void write(Port port, link::Bytes frame) const {
    callbacks_.send(callbacks_.context, port, frame.data(), frame.size());
  }

  /// Makes a Module in the caller's storage, which stays as it is if the configuration is bad.
  template <class Module>
  static elect_error create(auto* storage, const auto* config, Milliseconds now) {
    static_assert(sizeof(Module) <= sizeof *storage && alignof(Module) <= alignof(decltype(*storage)));
    static_assert(std::is_trivially_copyable_v<Module>);
    if (storage == nullptr || config == nullptr) return ELECT_ERROR_NULL;
    if (admit<Module>(storage) == ELECT_ERROR_REENTERED) return ELECT_ERROR_REENTERED;
    if (const elect_error error = check_shared(*config)) return error;
    if (const elect_error error = Module::check(*config)) return error;
    new (storage) Module(*config);
    return enter<Module>(storage, [now](Module& module) { return module.start(now); });
  }

  /// Runs `call`, unless the module is not started or this comes from one of its own callbacks.
  template <class Module>
  [[gnu::always_inline]] static elect_error enter(void* storage, auto call) {
    if (const elect_error error = admit<Module>(storage)) return error;
    Module& module = *static_cast<Module*>(storage);
    module.phase_ = Phase::busy;
    const elect_error error = call(module);
    module.leave();
    return error;
  }

  template <class Module>
  static elect_error on_bytes(void* storage, unsigned port, const std::uint8_t* bytes, std::size_t size,
                              Milliseconds now) {
    if (port >= ELECT_PORTS) return ELECT_ERROR_PORT;
    if (bytes == nullptr && size != 0) return ELECT_ERROR_NULL;
    return enter<Module>(storage, [=](Module& self) { return self.receive(port, {bytes, size}, now); });
  }

  bool is_started() const { return phase_ == Phase::idle || is_busy(); }
  bool is_busy() const { return phase_ == Phase::busy; }

 protected:
  explicit Board(const auto& config)
      : callbacks_(config.callbacks),
        heartbeat_(heartbeat_of(config)),
        timeout_(timeout_of(config)),
        weight_(config.never_leads ? 0 : std::max<std::uint8_t>(config.weight, 1)) {}

  void tell(const elect_status& status) const { callbacks_.on_status(callbacks_.context, &status); }
  void tell(elect_error error, Port port = ELECT_NO_PORT) const {
    callbacks_.on_error(callbacks_.context, error, port);
  }

  static std::uint8_t role_of(Role role) {
    return role == Role::leader ? ELECT_LEADER : role == Role::follower ? ELECT_FOLLOWER : ELECT_UNDECIDED;
  }

  static elect_error error_of(const link::Refusal& refusal) {
    using enum link::Refusal::Cause;
    switch (refusal.cause) {
      case version:
        return ELECT_ERROR_VERSION;
      case layout:
        return ELECT_ERROR_MODE;
      case own_identity:
        return ELECT_ERROR_SHARED_IDENTITY;
      case shared_seed:
        return ELECT_ERROR_SHARED_SEED;
      case settings:
        return ELECT_ERROR_MIN_MEMBERS;
      case noise:
        return ELECT_ERROR_NOISE;
      case unanswered:
        return ELECT_ERROR_UNANSWERED;
      case queue_full:
        return ELECT_ERROR_QUEUE_FULL;
      case lossy:
        return ELECT_ERROR_LOSSY;
      case invalid:
      case backlog:
        break;
    }
    return ELECT_ERROR_PROTOCOL;
  }

 private:
  /// Values that neither zeroed nor stray memory is likely to hold.
  enum class Phase : std::uint32_t { idle = 0xe1ec71d1, busy = 0xe1ec7b5e };

  static std::uint16_t heartbeat_of(const auto& config) {
    return config.heartbeat_ms != 0 ? config.heartbeat_ms : std::uint16_t{link::Timing{}.heartbeat};
  }

  static std::uint16_t timeout_of(const auto& config) {
    if (config.timeout_ms != 0) return config.timeout_ms;
    return static_cast<std::uint16_t>(
        std::min<Milliseconds>(Milliseconds{5} * heartbeat_of(config), UINT16_MAX));
  }

  static elect_error check_shared(const auto& config) {
    const elect_callbacks& given = config.callbacks;
    if (!given.send || !given.random || !given.on_status || !given.on_error) return ELECT_ERROR_NULL;
    if (timeout_of(config) <= heartbeat_of(config)) return ELECT_ERROR_TIMING;
    return every_bit_varies(given) ? ELECT_OK : ELECT_ERROR_RANDOM;
  }

  // Finds a constant, and rand()'s missing top bits. A sound generator fails once in 2^58.
  static bool every_bit_varies(const elect_callbacks& given) {
    const std::uint32_t first = given.random(given.context);
    std::uint32_t varied = 0;
    for (int draw = 1; draw < 64 && varied != UINT32_MAX; ++draw)
      varied |= first ^ given.random(given.context);
    return varied == UINT32_MAX;
  }

  template <class Module>
  static elect_error admit(void* storage) {
    if (storage == nullptr) return ELECT_ERROR_NULL;
    Board& board = *static_cast<Module*>(storage);
    if (!board.is_busy()) return board.is_started() ? ELECT_OK : ELECT_ERROR_NOT_STARTED;
    board.reentered_ = true;
    return ELECT_ERROR_REENTERED;
  }

  // A `send` that feeds its neighbour directly has nowhere to return the error, so on_error hears too.
  void leave() {
    if (reentered_) tell(ELECT_ERROR_REENTERED);
    reentered_ = false;
    phase_ = Phase::idle;
  }

  elect_callbacks callbacks_;
  Phase phase_ = Phase::idle;
  std::uint16_t heartbeat_, timeout_;
  std::uint8_t weight_;
  bool reentered_ = false;
};

}  // namespace elect::firmware
