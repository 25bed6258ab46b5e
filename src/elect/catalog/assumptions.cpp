#include "elect/catalog/assumptions.hpp"

#include "elect/support/error.hpp"

namespace elect {

bool belongs_to(NetworkClass wanted, const Network& network, const Shape& shape) {
  switch (wanted) {
    case NetworkClass::tree:
      return shape.tree;
    case NetworkClass::polyominoid:
      return shape.polyominoid;
    case NetworkClass::ring:
    case NetworkClass::oriented_ring:
      return shape.ring;
    case NetworkClass::clique:
      return shape.clique;
    case NetworkClass::torus:
      return network.wiring() == Wiring::torus;
    case NetworkClass::hypercube:
      return network.wiring() == Wiring::hypercube;
    case NetworkClass::connected:
      break;
  }
  return shape.components == 1;
}

std::string_view describe(NetworkClass network_class) {
  switch (network_class) {
    case NetworkClass::tree:
      return "a tree";
    case NetworkClass::polyominoid:
      return "a polyominoid";
    case NetworkClass::ring:
    case NetworkClass::oriented_ring:
      return "a ring";
    case NetworkClass::clique:
      return "a clique";
    case NetworkClass::torus:
      return "the port numbers of torus:NxN";
    case NetworkClass::hypercube:
      return "the port numbers of hypercube:D";
    case NetworkClass::connected:
      break;
  }
  return "a connected network";
}

void require_network(std::string_view algorithm, NetworkClass wanted, const Network& network,
                     const Shape& shape) {
  if (belongs_to(wanted, network, shape)) return;
  throw InputError(
      "{} needs {}, and this network is another kind ({}); elect's fair and kkm run on any connected network",
      algorithm, describe(wanted), describe(network, shape));
}

std::optional<std::string> broken_assumption(const Election& election) {
  const Assumptions& assumes = election.plan.assumes;
  const Scenario& scenario = *election.scenario;
  if (assumes.fifo && scenario.reorder) {
    return fmt::format("{} needs FIFO links; leave out --reorder, or use kkm", election.algorithm);
  }
  if (assumes.start == Start::everyone && scenario.initiators.count != election.network().node_count()) {
    return fmt::format("{} needs every node of this network to start; leave out --initiators, or use kkm",
                       election.algorithm);
  }
  return std::nullopt;
}

}  // namespace elect
