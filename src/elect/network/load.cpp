#include "elect/network/load.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <system_error>
#include <utility>

#include "elect/network/components.hpp"
#include "elect/network/formats/formats.hpp"
#include "elect/network/generators.hpp"
#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

void require_file(const std::string& path) {
  std::error_code ignored;  // Opening the file reports any other trouble.
  const auto type = std::filesystem::status(path, ignored).type();
  if (type == std::filesystem::file_type::directory) {
    throw InputError("{} is a folder. Name a network file in it", path);
  }
  if (type == std::filesystem::file_type::not_found) {
    throw InputError("there is no file or generator '{}'. Check the path, or use one of {}", path,
                     generator_list());
  }
}

LoadedNetwork read_file(const std::string& path, const LoadOptions& options) {
  const bool standard_input = path == "-";
  if (!standard_input) require_file(path);
  const Reader read = choose_reader(standard_input ? "input.txt" : path, options.format);
  Source source = standard_input ? Source::from_standard_input() : Source::from_file(path);
  source.columns = options.columns;
  return read_network(source, read);
}

void keep_largest_component(LoadedNetwork& loaded) {
  const std::uint32_t parts = count_components(loaded.network);
  if (parts == 1) return;
  const NodeIndex node_count = loaded.network.node_count();
  loaded.network = largest_component(loaded.network);
  loaded.notes.push_back(fmt::format("kept the largest of {} and dropped {}", counted(parts, "part"),
                                     counted(node_count - loaded.network.node_count(), "node")));
}

}  // namespace

LoadedNetwork load_network(const std::string& source, const LoadOptions& options) {
  if (is_generator(source)) return {generate(source, options.network_seed), {}};
  LoadedNetwork loaded = read_file(source, options);
  if (options.largest_component) keep_largest_component(loaded);
  return loaded;
}

}  // namespace elect
