// ns-3 baseline: the core scheduler alone, with no nodes, devices or packets.
// PEER_SCHEDULER=ns3::MapScheduler (or Heap, Calendar, List) selects another event queue.
#include <ns3/nstime.h>
#include <ns3/object-factory.h>
#include <ns3/simulator.h>

#include <algorithm>
#include <random>

#include "workloads.hpp"

namespace {

using ns3::Simulator;

// Raw ticks avoid the fixed-point conversion in Seconds(double).
constexpr double kTicksPerUnit = 1e9;

std::mt19937_64 engine;
std::exponential_distribution<double> exponential;

int64_t draw_ticks() { return exponential(engine) * kTicksPerUnit; }
int64_t now_ticks() { return Simulator::Now().GetTimeStep(); }

// Restarts the clock at zero.
void reset_simulator() {
  Simulator::Destroy();
  const char* scheduler = std::getenv("PEER_SCHEDULER");
  Simulator::SetScheduler(ns3::ObjectFactory(scheduler ? scheduler : "ns3::PriorityQueueScheduler"));
}

template <class Topology>
struct Network {
  Kkm<Topology>& kkm;
  std::vector<int64_t> last_arrival;

  void start() {
    for (uint32_t p = 0; p < kkm.size(); ++p) kkm.initiate(p, *this);
  }
  void deliver(Message message) { kkm.receive(message, *this); }

  // Sends. Events with equal times run in the order scheduled, which keeps channels FIFO.
  void operator()(uint32_t channel, const Message& message) {
    const int64_t now = now_ticks();
    int64_t& arrival = last_arrival[channel];
    arrival = std::max(arrival, now + draw_ticks());
    Simulator::Schedule(ns3::TimeStep(arrival - now), &Network::deliver, this, message);
  }
};

template <class Topology>
double simulate_kkm(Kkm<Topology>& kkm) {
  reset_simulator();
  Network<Topology> network{kkm, std::vector<int64_t>(kkm.channels())};
  const double start = cpu_seconds();
  network.start();
  Simulator::Run();
  return cpu_seconds() - start;
}

}  // namespace

int main(int argc, char** argv) {
  const char* workloads = "kkm-ring|kkm-grid";
  const Options options = parse_options(argc, argv, workloads);
  engine.seed(options.seed);
  reset_simulator();
  Simulator::Run();  // an empty run ends the bookkeeping ns-3 does on every Time until then
  if (options.workload == "kkm-ring") return run_kkm("ns3", options, Ring{options.size}, simulate_kkm<Ring>);
  if (options.workload == "kkm-grid") return run_kkm("ns3", options, Grid{options.size}, simulate_kkm<Grid>);
  usage(argv[0], workloads);
}
