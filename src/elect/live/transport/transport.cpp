#include "elect/live/transport/transport.hpp"

#include <fcntl.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "elect/live/threads.hpp"
#include "elect/live/transport/tls.hpp"
#include "elect/support/error.hpp"

namespace elect::live {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using Error = boost::system::error_code;

/// Each handler's own type would instantiate Asio's TLS machinery once more.
using OnError = std::function<void(const Error&)>;
using OnTransfer = std::function<void(const Error&, std::size_t)>;

constexpr std::size_t max_strangers = 128;
constexpr std::size_t max_unsent_bytes = std::size_t{1} << 20;

std::string explain(const Error& error) {
  if (error.category() == asio::error::get_ssl_category())
    return explain_tls_error(static_cast<unsigned>(error.value()));
  const bool ended = error == asio::error::eof || error == asio::ssl::error::stream_truncated;
  return ended ? "it closed the connection" : error.message();
}

/// Or a program that the user starts would hold it open after our death.
void keep_from_children(int socket) { fcntl(socket, F_SETFD, FD_CLOEXEC); }

/// TCP doubles its wait at each loss in a row, to spare a crowded network. A few bytes in a heartbeat crowd
/// nothing, and five doublings would outlast the timeout.
void retransmit_steadily(int socket) {
  const int yes = 1;
  setsockopt(socket, IPPROTO_TCP, TCP_THIN_LINEAR_TIMEOUTS, &yes, sizeof yes);
}

}  // namespace

class Transport::Loop {
  struct Connection {
    Connection(ConnectionId number, tcp::socket socket, asio::ssl::context& tls)
        : id(number), stream(std::move(socket), tls), deadline(stream.get_executor()) {}

    ConnectionId id;
    asio::ssl::stream<tcp::socket> stream;
    asio::steady_timer deadline;
    std::string remote_host;
    Key key;
    std::vector<tcp::socket> tries;  ///< One for each address of the host, until one connects.
    std::size_t tries_left = 0;
    bool stranger = false;  ///< It called us, and has yet to prove the key.
    bool parting = false;   ///< It only waits for the other end to close.
    bool closed = false;
    std::array<std::uint8_t, 4096> received;
    std::vector<std::uint8_t> writing, waiting;
  };

  using Shared = std::shared_ptr<Connection>;

  /// How a look-up's thread, which may outlive the loop, finds its way back.
  struct Mailbox {
    std::mutex mutex;
    Loop* loop = nullptr;
  };

 public:
  Loop(const std::optional<Address>& address, std::vector<Key> first_keys, Duration patience,
       Listener& listener)
      : keys(std::move(first_keys)), patience_(patience), listener_(listener) {
    mailbox_->loop = this;
    if (address) listen(*address);
  }

  void listen(const Address& address) {
    try {
      const tcp::endpoint endpoint =
          *tcp::resolver(io).resolve(address.host, std::to_string(address.port), flags).begin();
      acceptor_ = tcp::acceptor(io, endpoint);
    } catch (const boost::system::system_error& error) {
      throw InputError("cannot listen on {}: {}", address.text(), error.code().message());
    }
    keep_from_children(acceptor_.native_handle());
    accept();
  }

  ~Loop() {
    const std::lock_guard lock(mailbox_->mutex);
    mailbox_->loop = nullptr;
  }

  ConnectionId dial(const Address& address) {
    const Shared connection = add(tcp::socket(io));
    connection->remote_host = address.host;
    connection->key = keys[turns_[address.text()]++ % keys.size()];
    Error is_name;
    const auto number = asio::ip::make_address(address.host, is_name);
    if (is_name) {
      look_up(connection, address);
    } else {
      connect(connection, {tcp::endpoint(number, address.port)});
    }
    return connection->id;
  }

  void send(ConnectionId id, std::span<const std::uint8_t> bytes) {
    const auto found = connections_.find(id);
    if (found == connections_.end()) return;
    const Shared connection = found->second;
    if (connection->waiting.size() > max_unsent_bytes) return;  // Its end is under way.
    connection->waiting.insert(connection->waiting.end(), bytes.begin(), bytes.end());
    if (connection->waiting.size() > max_unsent_bytes) {
      post([this, connection] { fail(connection, "it does not read what it is sent"); });
    } else if (connection->writing.empty()) {
      write(connection);
    }
  }

  void send_last(ConnectionId id, std::span<const std::uint8_t> bytes) {
    send(id, bytes);
    const auto entry = connections_.extract(id);
    if (entry.empty()) return;
    entry.mapped()->parting = true;
    limit_wait(entry.mapped());
  }

  void close(ConnectionId id) {
    const auto entry = connections_.extract(id);
    if (!entry.empty()) shut(*entry.mapped());
  }

  void set_alarm(Duration delay) {
    after(alarm_, delay, [this] { listener_.on_alarm(); });
  }

  void post(std::function<void()> task) { asio::post(io, std::move(task)); }

  asio::io_context io;
  std::vector<Key> keys;

 private:
  static constexpr auto flags = tcp::resolver::numeric_service;

  static void after(asio::steady_timer& timer, Duration delay, std::function<void()> task) {
    timer.expires_after(delay);
    timer.async_wait([task = std::move(task)](const Error& cancelled) {
      if (!cancelled) task();
    });
  }

  static void shut(Connection& connection) {
    connection.closed = true;
    connection.deadline.cancel();
    connection.tries.clear();
    Error ignored;
    connection.stream.next_layer().close(ignored);
  }

  Shared add(tcp::socket socket) {
    ++last_id_;
    return connections_[last_id_] = std::make_shared<Connection>(last_id_, std::move(socket), tls_);
  }

  void accept() {
    acceptor_.async_accept([this](const Error& error, tcp::socket socket) {
      // Out of descriptors, most likely: trying again at once would spin.
      if (error) return after(accept_pause_, Duration(100), [this] { accept(); });
      const Shared connection = add(std::move(socket));
      Error gone;
      connection->remote_host = connection->stream.next_layer().remote_endpoint(gone).address().to_string();
      connection->stranger = true;
      connection->key = keys[0];
      limit_wait(connection);
      shake_hands(connection, asio::ssl::stream_base::server);
      limit_strangers();
      accept();
    });
  }

  /// Drops the oldest from the host with the most, so that a crowd only displaces its own.
  void limit_strangers() {
    std::map<std::string_view, std::vector<Shared>> by_host;
    std::size_t count = 0;
    for (const auto& [id, connection] : connections_) {
      if (!connection->stranger) continue;
      by_host[connection->remote_host].push_back(connection);
      ++count;
    }
    if (count <= max_strangers) return;
    const auto busiest =
        std::ranges::max_element(by_host, {}, [](const auto& host) { return host.second.size(); });
    fail(busiest->second.front(), "too many connections have yet to prove the key");
  }

  void limit_wait(const Shared& connection) {
    after(connection->deadline, patience_, [this, connection] { fail(connection, "no handshake in time"); });
  }

  /// A look-up cannot be cancelled, and Asio's would take turns on one thread and hold up the exit. So each
  /// address gets a thread, and a later call waits for the same one.
  void look_up(const Shared& connection, const Address& address) {
    after(connection->deadline, patience_,
          [this, connection] { fail(connection, "its name was not resolved in time"); });
    const auto [entry, is_first] = look_ups_.try_emplace(address.text());
    std::erase_if(entry->second, [](const Shared& earlier) { return earlier->closed; });
    entry->second.push_back(connection);
    if (!is_first) return;
    background_thread([mailbox = mailbox_, address] {
      asio::io_context own;
      Error error;
      const auto found = tcp::resolver(own).resolve(address.host, std::to_string(address.port), flags, error);
      const std::lock_guard lock(mailbox->mutex);
      Loop* loop = mailbox->loop;
      if (loop != nullptr)
        loop->post([=] { loop->finish_look_up(address, error, {found.begin(), found.end()}); });
    }).detach();
  }

  void finish_look_up(const Address& address, const Error& error, const std::vector<tcp::endpoint>& found) {
    const auto entry = look_ups_.extract(address.text());
    for (const Shared& connection : entry.mapped()) {
      if (goes_on(connection, error)) connect(connection, found);
    }
  }

  /// Side by side, so that an address that swallows packets holds nothing up.
  void connect(const Shared& connection, const std::vector<tcp::endpoint>& endpoints) {
    limit_wait(connection);
    connection->tries.reserve(connection->tries_left = endpoints.size());
    for (const tcp::endpoint& endpoint : endpoints) {
      tcp::socket& socket = connection->tries.emplace_back(io);
      socket.async_connect(endpoint, OnError([this, connection, &socket](const Error& error) {
                             if (connection->tries.empty() || (error && --connection->tries_left != 0) ||
                                 !goes_on(connection, error))
                               return;
                             connection->stream.next_layer() = std::move(socket);
                             connection->tries.clear();
                             shake_hands(connection, asio::ssl::stream_base::client);
                           }));
    }
  }

  void shake_hands(const Shared& connection, asio::ssl::stream_base::handshake_type side) {
    tcp::socket& socket = connection->stream.next_layer();
    use_key(connection->stream.native_handle(), connection->key);
    keep_from_children(socket.native_handle());
    retransmit_steadily(socket.native_handle());
    Error gone;
    socket.set_option(tcp::no_delay(true), gone);
    connection->stream.async_handshake(side, OnError([this, connection](const Error& error) {
                                         if (!goes_on(connection, error)) return;
                                         if (!has_proved_key(connection->stream.native_handle()))
                                           return fail(connection,
                                                       "it shows a certificate instead of the key");
                                         connection->stranger = false;
                                         connection->deadline.cancel();
                                         read(connection);
                                         listener_.on_open(connection->id, connection->remote_host);
                                       }));
  }

  void read(const Shared& connection) {
    const OnTransfer on_read = [this, connection](const Error& error, std::size_t size) {
      if (!goes_on(connection, error)) return;
      if (!connection->parting) listener_.on_bytes(connection->id, {connection->received.data(), size});
      if (!connection->closed) read(connection);
    };
    connection->stream.async_read_some(asio::buffer(connection->received), on_read);
  }

  void write(const Shared& connection) {
    std::vector<std::uint8_t>& writing = connection->writing;
    if (writing.empty()) writing.swap(connection->waiting);
    if (writing.empty()) return;
    const OnTransfer on_written = [this, connection, &writing](const Error& error, std::size_t size) {
      if (!goes_on(connection, error)) return;
      writing.erase(writing.begin(), writing.begin() + size);
      write(connection);
    };
    connection->stream.async_write_some(asio::buffer(std::as_const(writing)), on_written);
  }

  bool goes_on(const Shared& connection, const Error& error) {
    if (error) fail(connection, explain(error));
    return !connection->closed;
  }

  void fail(const Shared& connection, const std::string& why) {
    if (connection->closed) return;
    if (connection->parting) return shut(*connection);
    close(connection->id);
    listener_.on_closed(connection->id, connection->remote_host, why);
  }

  Duration patience_;
  Listener& listener_;
  asio::ssl::context tls_{new_tls_context()};
  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  std::map<std::string, std::vector<Shared>> look_ups_;
  tcp::acceptor acceptor_{io};
  asio::steady_timer alarm_{io}, accept_pause_{io};
  std::map<ConnectionId, Shared> connections_;
  std::map<std::string, std::size_t> turns_;
  ConnectionId last_id_ = 0;
};

Transport::Transport(const std::optional<Address>& listen, std::vector<Key> keys, Duration patience,
                     Listener& listener)
    : loop_(std::make_unique<Loop>(listen, std::move(keys), patience, listener)) {}
Transport::~Transport() = default;

void Transport::set_keys(std::vector<Key> keys) { loop_->keys = std::move(keys); }
ConnectionId Transport::dial(const Address& address) { return loop_->dial(address); }
void Transport::send(ConnectionId connection, std::span<const std::uint8_t> bytes) {
  loop_->send(connection, bytes);
}
void Transport::send_last(ConnectionId connection, std::span<const std::uint8_t> bytes) {
  loop_->send_last(connection, bytes);
}
void Transport::close(ConnectionId connection) { loop_->close(connection); }
void Transport::set_alarm(Duration delay) { loop_->set_alarm(delay); }
void Transport::run() { loop_->io.run(); }
void Transport::post(std::function<void()> task) { loop_->post(std::move(task)); }
void Transport::stop() { loop_->io.stop(); }

}  // namespace elect::live
