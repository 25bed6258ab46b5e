#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "elect/live/status.hpp"
#include "elect/live/transport/introduction.hpp"
#include "elect/live/transport/log_limit.hpp"
#include "elect/live/transport/transport.hpp"

namespace elect::live {

/// Gives each neighbour a port, and each port at most one connection.
///
/// Both ends dial while they have none, so a node that starts is linked at once. The end with the lesser
/// name picks among the connections, and the other takes the one on which it then hears from it.
class Switchboard final : Transport::Listener {
 public:
  class Client {
   public:
    virtual void on_carrier(Port port, bool present) = 0;
    virtual void on_bytes(Port port, link::Bytes bytes) = 0;
    /// The port is `no_port` for a caller that is no neighbour.
    virtual void on_note(Port /*port*/, link::Bytes /*note*/) {}
    /// This process has not run for so long that its neighbours may have given up on it.
    virtual void on_stall() = 0;
    /// Follows every event. Returns how long the next call can wait.
    virtual Duration on_turn() = 0;
    virtual void log(const std::string& line) = 0;

   protected:
    ~Client() = default;
  };

  /// Spare ports are for holders of the key that list this node, but are not listed by it.
  Switchboard(const NodeOptions& options, const NodeId& id, Port spare_ports, Client& client);

  /// At first, the listed neighbours have the first ports.
  bool is_listed(Port port) const { return lines_[port].address.has_value(); }
  bool lists_any() const;
  std::vector<LinkStatus> links() const;

  /// Throws an InputError if `reconfigure` would need more ports than are free.
  void require_room(const NodeOptions& options) const;
  /// Takes their neighbours and keys. Links to neighbours that stay where they are go on.
  void reconfigure(const NodeOptions& options);
  Port degree() const { return static_cast<Port>(lines_.size()); }

  /// It leaves out stalls, since a neighbour is not silent while this node is not listening.
  Duration now() const { return now_; }

  void write(Port port, link::Bytes bytes);
  /// It is lost unless the link is up.
  void send_note(Port port, link::Bytes note);
  void link_is_up(Port port);
  /// Ends the port's connection once the current event is over.
  void hang_up(Port port, const std::string& why);

  void run();
  /// These two are for other threads.
  void post(std::function<void()> task);
  void stop() { transport_.stop(); }

 private:
  struct Line {
    std::string name;                ///< Empty for a free spare port.
    std::optional<Address> address;  ///< If it is listed.
    ConnectionId carrier = 0, dialled = 0;
    bool up = false;
    Duration heard_at{}, dial_at{}, backoff{};
  };

  struct Call {
    Port dialled_for = no_port, port = no_port;
    std::string host;
    Introduction::Reader reader;
    std::optional<NodeId> peer;
    std::optional<Duration> deadline;  ///< From when it opens until the link is up.
  };

  void on_open(ConnectionId connection, const std::string& remote_host) override;
  void on_bytes(ConnectionId connection, link::Bytes bytes) override;
  void on_closed(ConnectionId connection, const std::string& remote_host, const std::string& why) override;
  void on_alarm() override;

  void advance_clock();
  void finish_turn();
  Duration dial_due_lines();
  Duration expire_calls();

  void hear(ConnectionId connection, link::Bytes bytes);
  bool take_own_frames(ConnectionId connection, link::Bytes bytes);
  void meet(ConnectionId connection, const Introduction& introduction);
  std::string objection_to(const Call& call, const Introduction& introduction) const;
  bool name_is_taken(const NodeId& peer) const;
  void dismiss(ConnectionId connection, const std::string& why);
  void connect_to_port(ConnectionId connection);
  Port port_named(const std::string& name) const;
  void end(ConnectionId connection, const std::string& why);
  void log(LogLimit& limit, const std::string& line);

  NodeId id_;
  Client& client_;
  Duration heartbeat_, timeout_, patience_;
  std::vector<Line> lines_;
  std::map<ConnectionId, Call> calls_;
  std::map<ConnectionId, std::string> hang_ups_;
  Duration now_{}, origin_{};
  std::optional<Duration> alarm_at_;
  // Separate, so that strangers cannot drown the rest.
  LogLimit stranger_log_{20, 1}, refusal_log_{2 * max_neighbours, 1}, link_log_{2 * max_neighbours, 5};
  Transport transport_;
};

}  // namespace elect::live
