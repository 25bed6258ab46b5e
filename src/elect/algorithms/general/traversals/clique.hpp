#pragma once

#include "elect/algorithms/general/traversals/visit.hpp"

namespace elect {

/// The root polls its neighbours in turn, in 2(N - 1) hops.
struct CliqueTraversal {
  static Port next(auto& node, Visit& visit, std::uint32_t /*hops*/, Port in) {
    if (!visit.at_root()) return in;
    return visit.cursor < node.degree() ? visit.cursor++ : decide;
  }

  static bool is_child(auto& /*node*/, const Visit& visit, Port /*port*/, bool /*closes_tour*/) {
    return visit.at_root();
  }
};

}  // namespace elect
