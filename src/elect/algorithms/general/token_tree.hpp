#pragma once

#include <cstdint>

#include "elect/algorithms/general/kkm.hpp"

namespace elect {

/// A spanning tree of any connected network: the one that KKM's winning token leaves behind.
template <class Traversal, class Id = Identity>
struct TokenTree {
  using Builder = Kkm<Traversal, Id>;

  struct Built {
    static constexpr const char* name = "tree notice";
    std::uint32_t hops = 0;
    ELECT_FIELDS(hops)
  };

  static constexpr Assumptions assumes = Builder::assumes;
  static constexpr unsigned max_early_messages = 1;  // Only the parent hears of the tree sooner.
  using Message = JoinedMessages<typename Builder::Message, Messages<Built>>;
  using PortState = typename Builder::PortState;

  Builder kkm;
  bool built = false;
  std::uint32_t total_hops = 0;
  ELECT_FIELDS(kkm, built, total_hops)

  Rule on_start(auto& node) {
    auto candidate = building(node);
    return kkm.on_start(candidate);
  }

  Rule on_message(auto& node, Port in, const KindOf<typename Builder::Message> auto& token) {
    auto candidate = building(node);
    return kkm.on_message(candidate, in, token);
  }

  Rule on_message(auto& node, Port /*in*/, const Built& notice) {
    pass_down(node, notice);
    return {"passes it down"};
  }

  bool is_stale(const KindOf<typename Builder::Message> auto& token) const { return kkm.is_stale(token); }

  Look look(auto& node) const { return kkm.look(node); }

  bool ready(auto& /*node*/) const { return built; }

  bool contains(auto& node, Port port) const {
    return port == kkm.trail.visit.parent || kkm.trail.is_child(node, port, total_hops);
  }

 private:
  auto building(auto& node) {
    return when_leading(node,
                        [this, node](const Victory& victory) mutable { pass_down(node, {victory.steps}); });
  }

  void pass_down(auto& node, const Built& notice) {
    built = true;
    total_hops = notice.hops;
    for (Port port = 0; port < node.degree(); ++port) {
      if (kkm.trail.is_child(node, port, total_hops)) node.send(port, notice);
    }
  }
};

}  // namespace elect
