// The input is a list of pieces for a node whose links are up: a mode byte, a size byte, and the bytes.
// A fuzzer cannot guess checksums or nonces, so most modes supply them.
#include <cstdlib>

#include "elect/algorithms/lasting/steady.hpp"
#include "link/memory_host.hpp"

namespace elect::link {
namespace {

using Election = Steady<WideId<4>>;
using Message = Election::Message;
using Node = MemoryHost<Election, WideId<4>, LatestOutbox<Message>>;

void send_if_valid(Node& sender, Port port, Bytes bytes) {
  std::ignore = wire::decode<Message>(bytes, [&](const auto& message) {
    std::array<std::uint8_t, wire::max_size<Message>> again{};
    if (!std::ranges::equal(bytes, Bytes(again.data(), wire::encode<Message>(again.data(), message))))
      std::abort();
    if (std::uint8_t* place = sender.endpoint(port).send(bytes.size())) std::ranges::copy(bytes, place);
  });
}

void run(Bytes input) {
  constexpr Port ports = 2;
  Node node(1, 1, ports), neighbour(2, 2, ports);
  Milliseconds now = 0;
  // The neighbour runs only its links, so that all messages are the fuzzer's.
  auto exchange = [&](Port port) {
    for (int round = 0; round < 3; ++round) {
      neighbour.endpoint(port).transmit(neighbour, port, now);
      node.station().receive(port, std::exchange(neighbour.written[port], {}), now);
      for (const std::uint8_t byte : std::exchange(node.written[port], {}))
        neighbour.endpoint(port).take(neighbour, port, byte, now);
    }
  };
  node.station().start(now);
  neighbour.own.seed = 1;
  for (Port port = 0; port < ports; ++port) {
    node.station().carrier(port, true, now);
    neighbour.endpoint(port).carrier(neighbour, port, true, now);
    exchange(port);
    if (!node.endpoint(port).is_up()) std::abort();
  }
  for (std::array<std::uint8_t, 2> head{}; wire::take(input, head);) {
    const Port port = head[0] % ports;
    const Bytes piece = input.first(std::min<std::size_t>({head[1], input.size(), max_content_size}));
    input = input.subspan(piece.size());
    switch (head[0] / ports % 4) {
      case 0:
        node.station().receive(port, piece, now);
        break;
      case 1:
        node.station().receive(port, framed(piece), now);
        break;
      case 2:
        send_if_valid(neighbour, port, piece);
        break;
      default:
        node.station().tick(now += head[0]);
    }
    exchange(port);
  }
}

}  // namespace
}  // namespace elect::link

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  elect::link::run({data, size});
  return 0;
}
