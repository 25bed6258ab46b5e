// Times the C interface on a random tree of modules, and prints nanoseconds as JSON.
#include <algorithm>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "firmware/rig.hpp"

namespace elect {
namespace {

constexpr std::uint32_t heartbeat_ms = 100;

double time_ns(auto&& work) {
  const auto started = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - started).count();
}

void tick_all(Rig& rig) {
  for (Rig::Board& board : rig.boards) elect_tick(board.module(), rig.now);
}

/// Of heartbeats, which cause no answer. Sending them is not timed.
double received_byte_ns(Rig& rig) {
  double total_ns = 0;
  std::size_t bytes = 0;
  while (bytes < 5'000'000) {
    rig.now += heartbeat_ms;
    tick_all(rig);
    total_ns += time_ns([&] {
      for (Rig::Board& board : rig.boards) {
        for (unsigned port = 0; port < ELECT_PORTS && board.connectors[port].peer; ++port) {
          std::vector<std::uint8_t>& arriving = board.connectors[port].arriving;
          elect_on_bytes(board.module(), port, arriving.data(), arriving.size(), rig.now);
          bytes += arriving.size();
          arriving.clear();
        }
      }
    });
  }
  return total_ns / bytes;
}

/// The clock stands still, so nothing is due.
double idle_tick_ns(Rig& rig) {
  tick_all(rig);
  const std::size_t rounds = 2'000'000 / rig.boards.size();
  const double total_ns = time_ns([&] {
    for (std::size_t round = 0; round < rounds; ++round) tick_all(rig);
  });
  return total_ns / (rounds * rig.boards.size());
}

/// The work of all modules and their simulated cables, from a rotation until all know the result.
double election_ns(Rig& rig) {
  const std::size_t elections = 20'000 / rig.boards.size();
  const double total_ns = time_ns([&] {
    for (std::size_t election = 0; election < elections; ++election) {
      elect_rotate(rig.boards[rig.leaders().at(0)].module());
      rig.run_until_quiet(0);
    }
  });
  return total_ns / elections;
}

double fastest(double (*measure)(Rig&), unsigned modules) {
  Rig rig(modules, 1);
  rig.deliveries_per_millisecond = UINT_MAX;
  for (Rig::Board& board : rig.boards) board.config.heartbeat_ms = heartbeat_ms;
  rig.plug_tree();
  rig.boot_all();
  rig.run_until_quiet(1200);
  double best_ns = INFINITY;
  for (int round = 0; round < 3; ++round) best_ns = std::min(best_ns, measure(rig));
  if (const std::string failure = rig.broken_promise(); !failure.empty()) {
    std::fprintf(stderr, "%s\n", failure.c_str());
    std::exit(1);
  }
  return best_ns;
}

}  // namespace
}  // namespace elect

int main(int count, char** arguments) {
  using namespace elect;
  const int modules = count == 2 ? std::atoi(arguments[1]) : 0;
  if (modules < 2 || modules > 10'000) {
    std::fputs("usage: firmware_bench MODULES, from 2 to 10000\n", stderr);
    return 2;
  }
  std::printf("{\"byte\": %f, \"tick\": %f, \"election\": %f}\n", fastest(received_byte_ns, modules),
              fastest(idle_tick_ns, modules), fastest(election_ns, modules));
}
