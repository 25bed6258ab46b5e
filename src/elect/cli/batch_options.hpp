// What trials and sweep have only on the command line.
#pragma once

#include <memory>
#include <string>

#include "elect/api/requests.hpp"
#include "elect/catalog/catalog.hpp"
#include "elect/cli/mpi.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/report/plot/plot_file.hpp"
#include "elect/support/error.hpp"

namespace elect::cli {

struct BatchOptions {
  bool mpi = false;
  std::string plot_path;

  void options(auto&& option) {
    option({"--mpi", "", "Split the trials among the processes of an mpirun"}, mpi);
    option({"--plot", "FILE", "Draw a figure: .svg, .png or .pdf"}, plot_path);
  }

  /// With --mpi, gives the request its ranks and a seed that they agree on.
  void share(api::BatchRequest& request) const {
    if (!mpi) return;
    if (request.source == "-") throw InputError("only one rank can read standard input; give --mpi a file");
    request.batch.ranks = &join_ranks();
    const std::uint64_t common_seed = request.batch.ranks->gather(std::vector{fresh_seed()}).front();
    request.election.seed = request.election.seed.value_or(common_seed);
  }

  /// Null unless a plot was asked for.
  std::unique_ptr<PlotFile> open_plot() const {
    return plot_path.empty() || !speaks_for_all() ? nullptr : std::make_unique<PlotFile>(plot_path);
  }
};

inline void draw(PlotFile& file, const Figure& figure) {
  if (figure.empty()) return tell("note", "no trial gave a result, so there is no plot");
  file.draw(figure);
}

}  // namespace elect::cli
