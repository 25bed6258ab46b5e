#include "elect/report/plot/panel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "elect/report/table.hpp"
#include "elect/support/printable.hpp"

namespace elect {
namespace {

constexpr std::string_view house_style = R"(reset
set border 3 lc rgb "#444444"
set tics nomirror out scale 0.6
set key above left Left reverse samplen 2
set style fill solid noborder
set errorbars 0.6
)";

}  // namespace

std::string gnuplot_text(std::string_view text) {
  std::string shown = printable(text);
  // gnuplot copies the first two into SVG unescaped, and version 6 reads the last as a code point.
  // An invisible word joiner takes their meaning away.
  for (const std::string_view markup : {"&#", "]>", "\\U+"}) {
    for (auto at = shown.find(markup); at != std::string::npos; at = shown.find(markup, at + 1))
      shown.insert(at + 1, "\u2060");
  }
  // In octal, no byte can end the string, start a macro or run a command.
  std::string literal = "\"";
  for (const unsigned char byte : shown) literal += fmt::format("\\{:03o}", byte);
  return literal + '"';
}

Panel::Panel(std::string_view x_label, std::string_view y_label) : settings_(house_style) {
  set("xlabel " + gnuplot_text(x_label));
  set("ylabel " + gnuplot_text(y_label));
}

void Panel::set(std::string_view setting) { settings_ += fmt::format("set {}\n", setting); }

void Panel::add(const Points& points, std::string_view style, std::string_view title) {
  if (points.empty()) return;
  std::string columns = "1";
  for (std::size_t column = 2; column <= points.front().size(); ++column)
    columns += fmt::format(":{}", column);
  layers_.push_back(fmt::format("'-' using {} with {} title {}", columns, style, gnuplot_text(title)));
  for (const auto& point : points) data_ += fmt::format("{}\n", fmt::join(point, " "));
  data_ += "e\n";
}

void Panel::add_key(std::string_view style, std::string_view title) {
  layers_.push_back(fmt::format("keyentry with {} title {}", style, gnuplot_text(title)));
}

std::string Panel::script() const {
  return fmt::format("{}plot {}\n{}", settings_, fmt::join(layers_, ", "), data_);
}

}  // namespace elect
