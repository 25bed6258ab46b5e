#include "elect/experiment/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "elect/cli/plot_option.hpp"
#include "elect/cli/requests.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/report/plot/figures.hpp"
#include "elect/report/sweep_rows.hpp"
#include "elect/report/table.hpp"
#include "elect/support/text.hpp"

namespace elect::cli {
namespace {

class Printer : public SweepListener {
 public:
  Printer(const Program& program, const Arguments& arguments) : program_(program), arguments_(arguments) {}

  void on_note(std::string_view kind, std::string_view message) override {
    progress_.clear();
    tell(kind, message);
  }

  void on_row(const SweepRow& row) override {
    progress_.clear();
    const std::string header = rows_done_++ == 0 ? sweep_csv_header() : "";
    emit(arguments_.json ? sweep_json(row) : header + sweep_csv(row));
  }

  void on_failure(const SweepRow& row, const Election& election, std::string_view reason) override {
    tell("left out",
         fmt::format("{} of {}", counted(row.sums.failures(), "failed trial"), describe(row.point)));
    Arguments single = arguments_;
    single.source = row.point.source;
    single.election = row.point.election;
    single.report_failure(program_, election, row.sums.first_failure, reason);
  }

  bool keep_going(const SweepPoint& point, std::uint64_t trials_done) override {
    return progress_.show([&] {
      return fmt::format("row {}, {}: {} of {}", rows_done_ + 1, printable(describe(point)),
                         with_commas(trials_done), counted(arguments_.batch.trials, "trial"));
    });
  }

 private:
  const Program& program_;
  const Arguments& arguments_;
  Progress progress_;
  std::uint64_t rows_done_ = 0;
};

struct Sweep : SweepRequest {
  PlotOption plot;

  Options options() { return join({SweepRequest::options(), {plot.option()}}); }

  Exit act(const Program& program) const {
    const auto plot_file = plot.open();
    Printer printer(program, *this);
    const SweepResult result = run_sweep(program.catalog, wanted(), batch, printer);
    if (!result.complete) printer.on_note("interrupted", "only the finished rows were written");
    if (plot_file) draw(*plot_file, sweep_figure(result.rows));
    if (result.has_failures()) return Exit::election_failed;
    return result.complete ? Exit::done : Exit::ended_early;
  }
};

}  // namespace

Options SweepRequest::options() {
  batch.trials = 100;
  batch.engine = EngineChoice::events;  // The kernel counts no messages.
  Options all = join({network_options(),
                      {text_option("--sizes", "LIST", "The generator's arguments: 10,100,1e3", sizes),
                       text_option("--delays", "LIST", "Delays to compare: 0,0.1,exp:1,uniform:1,2", delays)},
                      election_options(),
                      batch_options(),
                      {json_option()}});
  const auto reword = [&](std::string_view names, std::string value_name, std::string help) {
    Option& option = option_named(all, names);
    option.value_name = std::move(value_name);
    option.help = std::move(help);
  };
  reword("network", "FAMILY",
         "With --sizes, a generator's name, such as ring; otherwise one file\nor generator");
  reword("-a,--algorithm", "LIST", "The elections to compare: kkm,fair (the first of `algorithms`)");
  reword("--engine", "NAME", "events, or auto or kernel: faster, but no message counts (events)");
  reword("--json", "", "Print a line of JSON for each row instead of CSV");
  return all;
}

Command sweep_command() {
  const auto sweep = std::make_shared<Sweep>();
  return {"sweep", "Compare algorithms over sizes or delays", sweep->options(),
          [sweep](const Program& program) { return sweep->act(program); }};
}

}  // namespace elect::cli
