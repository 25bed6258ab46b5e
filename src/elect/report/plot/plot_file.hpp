#pragma once

#include <string>

#include "elect/os/output_file.hpp"
#include "elect/report/plot/panel.hpp"

namespace elect {

/// An SVG, PNG or PDF file that appears whole or not at all. Open it before long work: it throws an
/// InputError for another extension, a bad path or a missing gnuplot.
class PlotFile {
 public:
  explicit PlotFile(const std::string& path);

  void draw(const Figure& figure);

  struct Format;

 private:
  const Format& format_;
  std::string gnuplot_;
  OutputFile file_;
};

}  // namespace elect
