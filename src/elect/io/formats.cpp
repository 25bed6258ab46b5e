#include "elect/io/formats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <iterator>
#include <utility>
#include <vector>

#include "elect/io/builder.hpp"
#include "elect/io/readers.hpp"
#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

struct Format {
  std::string_view name;
  std::string_view extensions;
  Reader read;
};

void read_plain_text(const Source& source, NetworkBuilder& builder) {
  // Tabs count as drawing too, so that a grid with tabs is refused for that reason.
  const bool drawn = source.text().find_first_not_of("#. \t\n") == std::string_view::npos;
  (drawn && source.columns.empty() ? read_text_grid : read_edge_list)(source, builder);
}

constexpr Format formats[] = {
    {"edgelist", ".edges .edgelist", read_edge_list},
    {"grid", ".grid", read_text_grid},
    {"txt", ".txt", read_plain_text},
    {"graph6", ".g6 .graph6", read_graph6},
    {"sparse6", ".s6 .sparse6", read_graph6},
    {"graphml", ".graphml", read_graphml},
    {"gml", ".gml", read_gml},
    {"csv", ".csv .tsv", read_csv_links},
    {"json", ".json", read_node_link_json},
    {"dot", ".dot .gv", read_dot},
    {"mtx", ".mtx", read_matrix_market},
    {"newick", ".nwk .nw .newick .tre .tree .treefile", read_newick},
    {"visiblesim", ".xml", read_visiblesim},
};

std::string extension_inside_gzip(const std::filesystem::path& path) {
  return (same_word(path.extension().string(), ".gz") ? path.stem() : path).extension().string();
}

}  // namespace

Reader choose_reader(const std::string& path, std::string_view format_name) {
  const std::string extension =
      format_name.empty() ? extension_inside_gzip(path) : fmt::format(".{}", format_name);
  for (const Format& format : formats) {
    if (same_word(format.name, format_name)) return format.read;
    for (const std::string_view known : split(format.extensions, ' ')) {
      if (same_word(known, extension)) return format.read;
    }
  }
  if (format_name.empty()) {
    throw InputError("{}: the extension names no known format. Use --format with one of {}", path,
                     format_list());
  }
  throw InputError("there is no format '{}'. Use --format with one of {}", format_name, format_list());
}

LoadedNetwork read_network(const Source& source, Reader read) {
  if (!source.columns.empty() && read != read_csv_links && read != read_edge_list &&
      read != read_plain_text) {
    throw InputError("{}: --columns is only for CSV, TSV and edge lists. Drop it, or add --format csv",
                     source.name());
  }
  NetworkBuilder builder(source);
  read(source, builder);
  return std::move(builder).finish();
}

std::string format_list() {
  std::vector<std::string> entries;
  entries.reserve(std::size(formats));
  for (const Format& format : formats)
    entries.push_back(fmt::format("{} ({})", format.name, format.extensions));
  return fmt::to_string(fmt::join(entries, ", "));
}

}  // namespace elect
