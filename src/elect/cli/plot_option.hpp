#pragma once

#include <memory>
#include <string>

#include "elect/cli/command.hpp"
#include "elect/cli/mpi.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/report/plot/plot_file.hpp"

namespace elect::cli {

struct PlotOption {
  std::string path;

  Option option() { return text_option("--plot", "FILE", "Draw a figure: .svg, .png or .pdf", path); }

  /// Null unless a plot was asked for.
  std::unique_ptr<PlotFile> open() const {
    return path.empty() || !speaks_for_all() ? nullptr : std::make_unique<PlotFile>(path);
  }
};

inline void draw(PlotFile& file, const Figure& figure) {
  if (figure.empty()) return tell("note", "no trial gave a result, so there is no plot");
  file.draw(figure);
}

}  // namespace elect::cli
