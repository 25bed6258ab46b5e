#include <algorithm>
#include <boost/locale/utf.hpp>

#include "elect/io/formats.hpp"
#include "elect/io/writers.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

/// NetworkX knows no quotes. It cuts a line at #, and splits it at any of Unicode's spaces.
bool is_one_word(std::string_view name) {
  constexpr std::u32string_view breaks = U"# \t\n\x85\xA0\u1680\u2028\u2029\u202F\u205F\u3000";
  for (const auto* next = name.begin(); next != name.end();) {
    const char32_t code = boost::locale::utf::utf_traits<char>::decode_valid(next);
    if (breaks.find(code) != std::u32string_view::npos || (code >= 0x2000 && code <= 0x200A)) return false;
  }
  return true;
}

/// Our own reader sees comments, headers, arrows and quotes in some names, and only it knows which.
void require_same_when_read(const Export& out, const Source& text) {
  const auto refuse = [&](std::string_view cause) {
    out.refuse(fmt::format("these names, which would not be read back ({})", cause));
  };
  std::vector<std::string> names;
  std::uint32_t edges = 0;
  try {
    const Network read = read_network(text, choose_reader(text.name(), "")).network;
    names = read.data().names;
    edges = read.edge_count();
  } catch (const InputError& error) {
    refuse(error.what());
  }
  const std::vector<std::string_view> views(names.begin(), names.end());
  if (names.size() != out.network.node_count() || std::ranges::count(out.network.find(views), no_node) != 0 ||
      (edges != out.edges.size() && !out.has_parallel_edges))
    refuse("one looks like a comment, a header or a quotation");
}

}  // namespace

void write_edge_list(Export& out) {
  for (NodeIndex node = 0; node < out.network.node_count(); ++node) {
    const std::string name = out.network.name(node);
    if (out.network.degree(node) == 0) out.refuse(fmt::format("node '{}', which has no link", excerpt(name)));
    if (!is_one_word(name))
      out.refuse(fmt::format("the name '{}', with a space, line end or #", excerpt(name)));
  }
  std::string text;
  for (const auto [from, to] : out.edges)
    text += fmt::format("{} {}\n", out.network.name(from), out.network.name(to));
  out.file.write(text);
  require_same_when_read(out, Source(out.file.path(), std::move(text)));
  if (!out.attributes.empty() || !out.network.link_attributes().empty() || !out.network.data().labels.empty())
    out.notes.emplace_back(
        "an edge list holds no labels, positions or attributes; the other formats keep them");
}

}  // namespace elect
