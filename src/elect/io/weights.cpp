#include "elect/io/weights.hpp"

#include <filesystem>
#include <system_error>

#include "elect/catalog/options.hpp"
#include "elect/io/tables/weight_file.hpp"
#include "elect/support/error.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

std::vector<double> degrees(const Network& network) {
  std::vector<double> weights(network.node_count());
  for (NodeIndex node = 0; node < weights.size(); ++node) weights[node] = network.degree(node);
  return weights;
}

bool means_a_file(const std::filesystem::path& path) {
  std::error_code unreachable;
  return path.has_parent_path() || same_word(path.extension().string(), ".csv") ||
         std::filesystem::exists(path, unreachable);
}

std::string list_attributes(const Network& network) {
  std::string list;
  for (const auto& [key, values] : network.data().attributes)
    list += fmt::format("{}'{}'", list.empty() ? "" : ", ", key);
  return list.empty() ? "The nodes have no numeric attributes" : "The numeric attributes are " + list;
}

}  // namespace

std::vector<double> load_weights(const std::string& source, const Network& network,
                                 const std::string& encoding) {
  if (source == "degree") return degrees(network);
  if (network.data().attributes.contains(source))
    return checked_weights(network.data().attributes.at(source), network, "--weights " + source);
  if (means_a_file(source)) return read_weight_file(Source::from_file(source, encoding), network);
  throw InputError("--weights: '{}' is not 'degree', a node attribute or a file. {}", source,
                   list_attributes(network));
}

}  // namespace elect
