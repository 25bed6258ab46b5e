#include "elect/cli/arguments.hpp"
#include "elect/cli/batch_options.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/report/plot/figures.hpp"

namespace elect::cli {
namespace {

struct TrialsCommand : api::TrialsRequest {
  Networks networks;
  BatchOptions extras;

  void options(auto&& option) {
    TrialsRequest::options(option);
    extras.options(option);
    option(json_option, networks.json);
  }

  Exit act(const Program& program) {
    extras.share(*this);
    return networks.for_each_election(program, *this, [&] { return act_on_network(program); });
  }

  Exit act_on_network(const Program& program) const {
    const auto plot_file = extras.open_plot();
    Progress progress;
    api::Listener listener = telling_notes();
    listener.keep_going = [&](std::uint64_t done) { return progress.show_bar(done, batch.trials, "trial"); };
    const api::Trials trials = api::trials(program.catalog, *this, listener);
    progress.clear();

    networks.show(trials);
    const TrialsResult& result = trials.result;
    if (plot_file) draw(*plot_file, trials_figure(trials.election, result));
    if (result.first_failure)
      return report_failure(program, *this, trials.election, result.sums.first_failure,
                            *result.first_failure);
    return result.complete ? Exit::done : Exit::ended_early;
  }
};

}  // namespace

Command trials_command() {
  return request_command<TrialsCommand>("trials", "Run many elections and test them against the theory");
}

}  // namespace elect::cli
