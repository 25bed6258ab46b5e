#include "commands.hpp"

#include <fmt/core.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "algorithm_choice.hpp"
#include "elect/catalog/faults.hpp"
#include "elect/cli/requests.hpp"
#include "elect/report/check_report.hpp"
#include "elect/report/exact.hpp"
#include "elect/report/json.hpp"
#include "elect/report/run_facts.hpp"
#include "elect/report/sweep_rows.hpp"
#include "elect/report/text.hpp"
#include "elect/support/error.hpp"
#include "graph.hpp"
#include "interruption.hpp"
#include "keywords.hpp"
#include "values.hpp"

namespace elect::python {
namespace {

/// A command's result. What is costly waits until someone asks.
struct CommandResult {
  std::optional<Graph> graph;
  nb::object facts;  ///< A dict, or JSON.
  std::function<std::string()> text;
  std::function<void(const TraceSink&)> trace;  ///< If there is a run to show.
  nb::dict arrays;
  bool calls_python = false;
};

/// A command's options, set from keywords.
template <class Request>
struct Call : Request {
  AlgorithmChoice algorithm;
  std::optional<Graph> graph;

  Call(nb::handle network, const nb::dict& keywords) {
    const bool by_letter = keywords.contains("a");
    const char* key = by_letter ? "a" : "algorithm";
    algorithm = choose_algorithm(keywords.get(key, nb::none()));
    if (!algorithm.name.is_none()) keywords[key] = algorithm.name;
    if (nb::isinstance<Graph>(network)) graph = nb::cast<Graph>(network);
    static_cast<Request&>(*this) =
        parse_request<Request>(graph ? graph->source : to_argument(network), keywords);
    if (algorithm.calls_python) this->batch.threads = 1;
  }

  const std::shared_ptr<const Network>& network() {
    if (!graph) graph = load_graph(this->source, this->load);
    return graph->network;
  }

  Election prepare() const {
    return prepare_election(*algorithm.catalog, graph.value().network, this->election);
  }

  CommandResult report(nb::object facts) const {
    return {.graph = graph, .facts = std::move(facts), .calls_python = algorithm.calls_python};
  }
};

/// Takes the facts of run_facts.hpp.
struct DictFacts {
  const Graph& graph;
  nb::dict dict;

  void operator()(const char* key, const auto& value) { dict[key] = value; }
  void operator()(const char* key, const std::string& text) { dict[key] = to_str(text); }
  void operator()(const char* key, NodeFact node) { dict[key] = graph.node(node.index); }

  void operator()(const char* key, const PhaseCounts& counts) {
    const nb::dict by_name;
    for (const auto& [name, values] : counts) by_name[name] = values;
    dict[key] = by_name;
  }

  template <class Value>
  void operator()(const char* key, const std::optional<Value>& value) {
    value ? (*this)(key, *value) : (*this)(key, nb::none());
  }
};

bool poll_and_go_on() {
  poll_signals();
  return true;
}

Election interruptible(Election election) {
  election.plan.make_engine =
      [make = std::move(election.plan.make_engine)](std::shared_ptr<const Scenario> scenario) {
        auto engine = make(std::move(scenario));
        engine->keep_going = poll_and_go_on;
        return engine;
      };
  return election;
}

CommandResult run(nb::handle network, const nb::dict& keywords) {
  struct Done {
    Election election;
    RunResult result;
  };
  const auto call = std::make_shared<Call<cli::RunRequest>>(network, keywords);
  call->record.on_line = poll_signals;
  call->network();
  const auto done = work_here(call->algorithm.calls_python, [&] {
    Election election = with_faults(interruptible(call->prepare()), call->election, call->trial);
    RunResult result = call->perform(election);
    return std::make_shared<const Done>(Done{std::move(election), std::move(result)});
  });
  DictFacts facts{call->graph.value()};
  const bool changing = done->election.scenario->faults != nullptr;
  if (!changing) put_run(done->election, call->trial, done->result, facts);
  CommandResult report =
      call->report(changing ? to_str(run_json(done->election, call->trial, done->result)) : facts.dict);
  report.text = [=] { return run_text(call->source, done->election, call->trial, done->result); };
  report.trace = [=](const TraceSink& sink) {
    const RunResult again = trace_run({call->source, done->election, call->election}, call->trial, sink);
    if (call->algorithm.calls_python &&
        run_json(done->election, call->trial, again) != run_json(done->election, call->trial, done->result)) {
      throw InputError("{} no longer does what it did in this run; run it again, with replay=PATH",
                       done->election.algorithm);
    }
  };
  return report;
}

nb::dict trials_arrays(const Election& election, const TrialsResult& result,
                       const std::vector<Sample>& samples) {
  constexpr unsigned histogram_rows = 60;
  std::vector<double> shares(result.wins.size());
  for (NodeIndex node = 0; node < shares.size(); ++node) shares[node] = election.fair_share(node);
  const auto histogram = result.sums.duration.count == 0 ? std::vector<HistogramRow>()
                                                         : equal_rows(result.duration_bins, histogram_rows);
  const nb::dict arrays;
  arrays["wins"] = to_array(result.wins);
  arrays["fair_share"] = to_array(shares);
  arrays["winner"] = to_array(samples, &Sample::winner);
  arrays["duration"] = to_array(samples, &Sample::duration);
  arrays["messages"] = to_array(samples, &Sample::messages);
  arrays["from"] = to_array(histogram, &HistogramRow::from);
  arrays["to"] = to_array(histogram, &HistogramRow::to);
  arrays["count"] = to_array(histogram, &HistogramRow::count);
  return arrays;
}

CommandResult trials(nb::handle network, const nb::dict& keywords, bool keep_samples) {
  Call<cli::TrialsRequest> call(network, keywords);
  call.network();
  std::vector<Sample> samples;
  if (keep_samples) {
    call.batch.on_samples = [&](std::uint64_t /*first*/, std::span<const Sample> block) {
      samples.insert(samples.end(), block.begin(), block.end());
    };
  }
  auto done = work_in_parallel(call.algorithm.calls_python, [&](const std::function<void()>& poll) {
    Election election = call.prepare();
    TrialsResult result = call.perform(election, [&](std::uint64_t /*done*/) {
      poll();
      return true;
    });
    return std::pair(std::move(election), std::move(result));
  });
  CommandResult report = call.report(to_str(trials_summary_json(done.first, done.second)));
  report.arrays = trials_arrays(done.first, done.second, samples);
  report.text = [source = call.source, done = std::move(done)] {
    return trials_text(source, done.first, done.second);
  };
  return report;
}

struct SweepLog : SweepListener {
  std::function<void()> poll;
  std::vector<std::string> notes;
  std::string rows;

  void on_note(std::string_view kind, std::string_view message) override {
    if (kind != "seed") notes.push_back(fmt::format("{}: {}", kind, message));  // Each row has the seed.
  }

  void on_row(const SweepRow& row) override { rows += sweep_json(row); }

  void on_failure(const SweepRow& row, const Election& /*election*/, std::string_view reason) override {
    notes.push_back(
        fmt::format("trial {} of {} failed: {}", row.sums.first_failure, describe(row.point), reason));
  }

  bool keep_going(const SweepPoint& /*point*/, std::uint64_t /*trials_done*/) override {
    poll();
    return true;
  }
};

nb::object sweep(nb::handle network, const nb::dict& keywords) {
  const Call<cli::SweepRequest> call(network, keywords);
  SweepOptions wanted = call.wanted();
  if (call.graph) wanted.network = call.graph->network;
  SweepLog log;
  work_in_parallel(call.algorithm.calls_python, [&](const std::function<void()>& poll) {
    log.poll = poll;
    return run_sweep(*call.algorithm.catalog, wanted, call.batch, log);
  });
  warn(log.notes);
  return to_str(log.rows);
}

CommandResult exact(nb::handle network, const nb::dict& keywords) {
  Call<cli::ExactRequest> call(network, keywords);
  call.wanted.on_progress = poll_signals;
  const std::optional<ExactResult> law = call.from_size_alone();
  const auto named = law ? nullptr : call.network();
  const ExactResult result =
      law ? *law : work_here(false, [&] { return analyse_exactly(call.prepare(), call.wanted); });
  CommandResult report = call.report(to_str(exact_json(named.get(), result)));
  report.text = [=, source = call.source] { return exact_text(source, named.get(), result); };
  return report;
}

/// The text and the trace call the handlers again, which later may do something else.
void settle(CommandResult& report) {
  report.text = [text = report.text()] { return text; };
  if (!report.trace) return;
  std::vector<std::string> lines;
  report.trace([&](std::string_view line) { lines.emplace_back(line); });
  report.trace = [lines = std::move(lines)](const TraceSink& sink) {
    for (const std::string& line : lines) sink(line);
  };
}

CommandResult check(nb::handle network, const nb::dict& keywords) {
  const auto call = std::make_shared<Call<cli::CheckRequest>>(network, keywords);
  call->record.on_line = poll_signals;
  const Election election = prepare_for_check(*call->algorithm.catalog, call->network(), call->election);
  std::vector<std::string> notes;
  const CheckResult result = work_here(call->algorithm.calls_python, [&] {
    return call->perform(election, {.on_note = [&](const std::string& note) { notes.push_back(note); },
                                    .keep_going = [](std::uint64_t /*states*/) { return poll_and_go_on(); }});
  });
  warn(notes);
  CommandResult report = call->report(to_str(check_json(election, call->wanted(), result)));
  report.text = [=] { return check_text(call->source, election, call->wanted(), result); };
  if (result.counterexample) {
    report.trace = [=](const TraceSink& sink) {
      trace_counterexample({call->source, election, call->election}, result.counterexample.value(), sink);
    };
  }
  if (report.calls_python) settle(report);
  return report;
}

/// Returns whether there is a run to show.
bool write_page(const CommandResult& report, const nb::str& path) {
  if (!report.trace) return false;
  cli::Recording recording({.page_path = to_argument(path), .on_line = poll_signals});
  work_here(report.calls_python, [&] {
    report.trace(recording.sink());
    recording.commit();
  });
  return true;
}

}  // namespace

void bind_commands(nb::module_& module) {
  nb::class_<CommandResult>(module, "Report")
      .def_ro("graph", &CommandResult::graph)
      .def_ro("facts", &CommandResult::facts)
      .def_ro("arrays", &CommandResult::arrays)
      .def("text", [](const CommandResult& report) { return to_str(report.text()); })
      .def("__deepcopy__", [](nb::handle report, nb::handle /*memo*/) { return nb::borrow(report); })
      .def("write_page", write_page);
  module.def("run", run).def("trials", trials).def("sweep", sweep).def("exact", exact).def("check", check);
}

}  // namespace elect::python
