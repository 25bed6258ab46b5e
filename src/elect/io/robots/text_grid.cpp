#include <fmt/compile.h>

#include <boost/locale/utf.hpp>
#include <vector>

#include "elect/io/readers.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

/// No-break and typographic spaces, and marks without width: they would be unseen nodes.
bool is_invisible(char32_t code) {
  return (code >= 0x7F && code <= 0xA0) || (code >= 0x2000 && code <= 0x200F) || code == 0x202F ||
         code == 0x3000 || code == 0xFE0F || code == 0xFEFF;
}

/// Whether all the ones and zeros stand apart, or none does.
bool has_even_gaps(std::string_view line) {
  const auto is_bit = [](char c) { return c == '0' || c == '1'; };
  const auto touch = [&](char left, char right) { return is_bit(left) && is_bit(right); };
  const bool has_empty_cell = line.find(",,") != npos || line.find(";;") != npos ||
                              line.find("\t\t") != npos || line.find_first_of(",;\t") == 0;
  return !has_empty_cell &&
         (std::ranges::adjacent_find(line, touch) == line.end() || std::ranges::all_of(trim(line), is_bit));
}

}  // namespace

void read_text_grid(const Source& source, NetworkBuilder& builder) {
  // In a drawing of ones and zeros, a zero is no node, and the cells may have separators between them.
  const std::string_view text = source.text();
  const bool of_bits = text.find_first_not_of("01 \t,;\n") == npos && text.find('1') != npos &&
                       text.find_first_of("0,;") != npos;
  std::vector<NodeIndex> row_above, row;
  std::size_t y = 0;
  source.for_each_line([&](std::string_view line) {
    const Offset at = source.offset_of(line);
    if (of_bits && line.find_first_of("01") != npos && !has_even_gaps(line))
      source.fail(at,
                  "this row has gaps between only some of its ones and zeros. Write 0 for each empty cell");
    ++y;
    row_above.swap(row);
    row.clear();
    for (const auto* next = line.begin(); next != line.end();) {
      const char32_t code = boost::locale::utf::utf_traits<char>::decode_valid(next);
      const std::size_t x = row.size() + 1;
      if (of_bits && code != U'0' && code != U'1') continue;
      if (code == U'\t') source.fail(at, "column {} is a tab, whose width is unknown. Use spaces or dots", x);
      if (is_invisible(code)) {
        source.fail(at, "column {} is the invisible character U+{:04X}. Use a space, a dot or #", x,
                    std::uint32_t{code});
      }
      if (code == U' ' || code == U'.' || (of_bits && code == U'0')) {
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
