#pragma once

#include <cstdint>
#include <string>

#include "elect/catalog/algorithm.hpp"
#include "elect/catalog/options.hpp"

namespace elect {

/// Sets the wanted traversal, or else the cheapest that the network allows.
void choose_traversal(const TraversalOption& wanted, const Network& network, const Shape& shape,
                      Settings& settings);

/// "depth-first traversal".
std::string describe_traversal(const Request& request);

/// The most hops that each of `tokens` tokens can take on disjoint sets of nodes. For one token
/// that is a whole traversal.
std::uint64_t longest_walk(const Request& request, NodeIndex tokens);

/// Theorem 7.24: (1 + floor(log2 k)) (F + N) for k initiators.
std::uint64_t kkm_message_bound(const Request& request);

}  // namespace elect
