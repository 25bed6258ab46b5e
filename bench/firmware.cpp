// Times the C interface on a random tree of modules, and prints nanoseconds as JSON. Or runs a grid of
// them on simulated serial lines, and prints simulated milliseconds.
#include <algorithm>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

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

/// 7 by 7 boards boot, run for ten seconds, and lose their leader.
void report_lines(const char* name, const Rig::Serial& serial, bool tells_of_room = false) {
  constexpr int runs = 51, looks = 100;
  constexpr std::uint32_t limit_ms = 60'000;
  std::vector<std::uint32_t> boots_ms, failovers_ms;
  int settled = 0;
  for (int seed = 0; seed < runs; ++seed) {
    Rig rig(49, seed);
    rig.serial = serial;
    if (tells_of_room) rig.tell_of_room();
    rig.plug_grid(7);
    rig.boot_all();
    boots_ms.push_back(rig.time_to_settle(limit_ms));
    for (int look = 0; look < looks; ++look) {
      rig.run_for(100);
      settled += rig.broken_promise().empty() ? 1 : 0;
    }
    for (const unsigned leader : rig.leaders()) rig.boards[leader].on = false;
    failovers_ms.push_back(rig.time_to_settle(limit_ms));
  }
  std::ranges::sort(boots_ms);
  std::ranges::sort(failovers_ms);
  std::printf("%-42s boot %5u ms (%5u), failover %5u ms (%5u), settled %.2f%%\n", name, boots_ms[runs / 2],
              boots_ms.back(), failovers_ms[runs / 2], failovers_ms.back(), 100.0 * settled / (runs * looks));
}

void report_all_lines() {
  report_lines("115,200 baud", {});
  report_lines("115,200 baud, 1 byte in 1e4 damaged", {.damaged_one_in = 10'000});
  report_lines("9,600 baud, 1 byte in 1e5 damaged", {.baud = 9600, .damaged_one_in = 100'000});
  report_lines("9,600 baud, 1 byte in 1e4 damaged", {.baud = 9600, .damaged_one_in = 10'000});
  report_lines("9,600 baud, 80-byte queue that drops", {.baud = 9600, .queue_size = 80});
  report_lines("9,600 baud, 80-byte queue with room()", {.baud = 9600, .queue_size = 80}, true);
}

}  // namespace
}  // namespace elect

int main(int count, char** arguments) {
  using namespace elect;
  if (count == 2 && std::string_view(arguments[1]) == "lines") {
    report_all_lines();
    return 0;
  }
  const int modules = count == 2 ? std::atoi(arguments[1]) : 0;
  if (modules < 2 || modules > 10'000) {
    std::fputs("usage: firmware_bench MODULES, from 2 to 10000; or firmware_bench lines\n", stderr);
    return 2;
  }
  std::printf("{\"byte\": %f, \"tick\": %f, \"election\": %f}\n", fastest(received_byte_ns, modules),
              fastest(idle_tick_ns, modules), fastest(election_ns, modules));
}
