#include <nlohmann/json.hpp>

#include "elect/report/exact.hpp"

namespace elect {

std::string exact_json(const Network* network, const ExactResult& result) {
  nlohmann::ordered_json json{{"nodes", result.nodes},
                              {"mean_duration", nullptr},
                              {"duration_law", nullptr},
                              {"win_probability", nullptr}};
  if (const auto& solution = result.solution) {
    json["mean_duration"] = solution->mean_duration.text;
    for (NodeIndex node = 0; node < network->node_count(); ++node)
      json["win_probability"][network->name(node)] = solution->win_probability[node].text;
  }
  if (const auto& law = result.law) {
    json["duration_law"] = {{"mean", law->mean}, {"variance", law->variance}};
    for (const auto& [probability, duration] : law->quantiles)
      json["duration_law"]["quantiles"].push_back({{"probability", probability}, {"duration", duration}});
  }
  return json.dump() + '\n';
}

}  // namespace elect
