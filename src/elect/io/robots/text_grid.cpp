#include <fmt/compile.h>

#include <boost/locale/utf.hpp>
#include <vector>

#include "elect/io/readers.hpp"

namespace elect {
namespace {

/// No-break and typographic spaces, and marks without width: they would be unseen nodes.
bool is_invisible(char32_t code) {
  return (code >= 0x7F && code <= 0xA0) || (code >= 0x2000 && code <= 0x200F) || code == 0x202F ||
         code == 0x3000 || code == 0xFE0F || code == 0xFEFF;
}

}  // namespace

void read_text_grid(const Source& source, NetworkBuilder& builder) {
  std::vector<NodeIndex> row_above, row;
  std::size_t y = 0;
  source.for_each_line([&](std::string_view line) {
    const Offset at = source.offset_of(line);
    ++y;
    row_above.swap(row);
    row.clear();
    for (const auto* next = line.begin(); next != line.end();) {
      const char32_t code = boost::locale::utf::utf_traits<char>::decode_valid(next);
      const std::size_t x = row.size() + 1;
      if (code == U'\t') source.fail(at, "column {} is a tab, whose width is unknown. Use spaces or dots", x);
      if (is_invisible(code)) {
        source.fail(at, "column {} is the invisible character U+{:04X}. Use a space, a dot or #", x,
                    std::uint32_t{code});
      }
      if (code == U' ' || code == U'.') {
        row.push_back(no_node);
        continue;
      }
      const NodeIndex node = builder.add_node(fmt::format(FMT_COMPILE("r{}c{}"), y, x), at);
      builder.set_number(node, "x", x);
      builder.set_number(node, "y", y);
      if (x <= row_above.size() && row_above[x - 1] != no_node) builder.link(row_above[x - 1], node, at);
      if (!row.empty() && row.back() != no_node) builder.link(row.back(), node, at);
      row.push_back(node);
    }
  });
}

}  // namespace elect
