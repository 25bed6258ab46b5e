#include "elect/engine/handler_error.hpp"

#include <fmt/format.h>

namespace elect {

void HandlerError::note_step(const Scenario& scenario, std::uint64_t trial, NodeIndex node,
                             double time) const {
  const Network& network = *scenario.network;
  std::string cause = cause_;
  if (in_ != no_port)
    cause += fmt::format(" from node {} on port {}", network.name(network.links(node)[in_].neighbour), in_);
  add_note(fmt::format("The step: node {} {}, at time {:.6g} of trial {} with seed {}.", network.name(node),
                       cause, time, trial, scenario.seed));
}

}  // namespace elect
