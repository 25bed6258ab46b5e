#include "elect/cli/mpi.hpp"
#include "elect/cli/plot_option.hpp"
#include "elect/cli/requests.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/os/output_file.hpp"
#include "elect/report/json.hpp"
#include "elect/report/plot/figures.hpp"
#include "elect/report/samples.hpp"
#include "elect/report/text.hpp"

namespace elect::cli {

Options TrialsRequest::options() {
  return join({network_options(),
               election_options(),
               batch_options(),
               {for_one_network(
                   text_option("--samples", "FILE.csv", "Write one row for each trial", samples_path))}});
}

TrialsResult TrialsRequest::perform(const Election& chosen,
                                    std::function<bool(std::uint64_t)> keep_going) const {
  TrialsOptions watched = batch;
  watched.keep_going = std::move(keep_going);
  std::optional<OutputFile> samples;
  if (!samples_path.empty()) {
    if (speaks_for_all()) samples.emplace(samples_path).write(samples_header);
    watched.on_samples = [&](std::uint64_t first, std::span<const Sample> block) {
      if (samples) samples->write(sample_rows(chosen.network(), first, block));
    };
  }
  TrialsResult result = run_trials(chosen, watched);
  if (samples) samples->commit();
  return result;
}

namespace {

struct Trials : TrialsRequest {
  PlotOption plot;

  Options options() {
    return join({TrialsRequest::options(), {for_one_network(plot.option()), json_option()}});
  }

  Exit act(const Program& program, const Election& chosen) const {
    const auto plot_file = plot.open();
    Progress progress;
    const TrialsResult result =
        perform(chosen, [&](std::uint64_t done) { return progress.show_bar(done, batch.trials, "trial"); });
    progress.clear();

    emit_result(json ? trials_json(chosen, result) : trials_text(source, chosen, result));
    if (plot_file) draw(*plot_file, trials_figure(chosen, result));
    if (result.first_failure)
      return report_failure(program, chosen, result.sums.first_failure, *result.first_failure);
    return result.complete ? Exit::done : Exit::ended_early;
  }
};

}  // namespace

Command trials_command() {
  return election_command<Trials>("trials", "Run many elections and test them against the theory");
}

}  // namespace elect::cli
