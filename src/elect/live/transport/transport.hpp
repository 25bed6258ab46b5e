#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "elect/live/options.hpp"

namespace elect::live {

/// Never used twice. 0 is none.
using ConnectionId = std::uint64_t;

/// Byte streams to other holders of the key, and the event loop that serves them. It hides Boost.Asio,
/// which is slow to compile. Only `post` and `stop` may be called from another thread.
class Transport {
 public:
  /// Called from `run` alone, never from within another method.
  class Listener {
   public:
    /// The other end has proved the key.
    virtual void on_open(ConnectionId connection, const std::string& remote_host) = 0;
    virtual void on_bytes(ConnectionId connection, std::span<const std::uint8_t> bytes) = 0;
    /// Also for one that never opened, but not after `close`.
    virtual void on_closed(ConnectionId connection, const std::string& remote_host,
                           const std::string& why) = 0;
    virtual void on_alarm() = 0;

   protected:
    ~Listener() = default;
  };

  /// Listens at once, if it has an address. A connection that has not opened after `patience` is closed.
  Transport(const std::optional<Address>& listen, std::vector<Key> keys, Duration patience,
            Listener& listener);
  ~Transport();

  /// For new connections. It answers with the first key, and dials with each in turn.
  void set_keys(std::vector<Key> keys);

  ConnectionId dial(const Address& address);
  void send(ConnectionId connection, std::span<const std::uint8_t> bytes);
  /// The listener hears no more of it, and `close` leaves it open for the other end to read this.
  void send_last(ConnectionId connection, std::span<const std::uint8_t> bytes);
  void close(ConnectionId connection);

  /// Replaces the previous alarm.
  void set_alarm(Duration delay);

  void run();
  void post(std::function<void()> task);
  void stop();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace elect::live
