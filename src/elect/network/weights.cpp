#include "elect/network/weights.hpp"

#include "elect/support/error.hpp"

namespace elect {

std::vector<double> load_weights(const std::string& source, const Network& network) {
  std::vector<double> weights(network.node_count());
  if (source == "degree") {
    for (NodeIndex node = 0; node < weights.size(); ++node) weights[node] = network.degree(node);
    return weights;
  }
  const auto attribute = network.data().attributes.find(source);
  if (attribute == network.data().attributes.end())
    throw InputError("--weights: no node has a number '{}'", source);
  for (NodeIndex node = 0; node < weights.size(); ++node) {
    weights[node] = attribute->second[node];
    if (!(weights[node] >= 0))
      throw InputError("--weights: node {} has no weight of 0 or more", network.describe(node));
  }
  return weights;
}

}  // namespace elect
