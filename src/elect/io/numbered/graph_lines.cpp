#include "elect/io/numbered/graph_lines.hpp"

#include <string>
#include <string_view>

#include "elect/support/text.hpp"

namespace elect {

std::optional<GraphLine> GraphLines::next() {
  while (const std::optional<std::string> line = input_.read_line()) {
    ++lines_;
    std::string_view code = trim(*line);
    // On any line, since NetworkX writes a header for each graph.
    for (const std::string_view header : {"\uFEFF", ">>graph6<<", ">>sparse6<<"}) {
      if (code.starts_with(header)) code.remove_prefix(header.size());
    }
    if (!code.empty()) return GraphLine{input_.name(), ++graphs_, lines_, std::string(code)};
  }
  return std::nullopt;
}

}  // namespace elect
