#include "elect/engine/check/check.hpp"

#include "elect/catalog/assumptions.hpp"
#include "elect/catalog/faults.hpp"
#include "elect/cli/requests.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/report/check_report.hpp"
#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect::cli {

Options CheckRequest::options() {
  election.initiators = "any";
  Options all =
      join({network_options(),
            election_options(),
            {flag_option("--all-ids", "Check every order of identities", search.all_identities),
             {"--draws", "MODE", "seed, or few: every choice between two lifetimes, to explore ties (seed)",
              [this](const std::string& mode) {
                if (mode != "seed" && mode != "few")
                  throw InputError("--draws must be seed or few, not '{}'", mode);
                search.few_lifetimes = mode == "few";
              }},
             count_option(
                 "--faults", "K", "Also explore every placement of up to K faults",
                 [this](auto count) {
                   search.faults = count;
                   election.faults = std::to_string(count);
                 },
                 0, 16),
             {"--fault-kinds", "LIST", "all, links, or some such as crash,reboot (all)",
              [this](const std::string& list) { search.fault_kinds = parse_fault_kinds(list); }},
             {"--max-memory", "SIZE", "Stop there, with exit status 3: 500M, 8G (half of the memory)",
              [this](const std::string& size) { search.max_bytes = parse_bytes(size, "--max-memory"); }},
             {"--no-reduction", "", "Explore every interleaving, also the equivalent ones",
              [this](const std::string&) { search.reduce = false; }},
             json_option()},
            record.options(*this, "a counterexample")});
  option_named(all, "--initiators").help =
      "any (any nodes, at any time), all, random:K or a list of names (any)";
  option_named(all, "--delay").help = "Has no effect here: every order is explored";
  return all;
}

CheckOptions CheckRequest::wanted() const {
  CheckOptions options = search;
  options.any_initiators = election.initiators == "any";
  return options;
}

CheckResult CheckRequest::perform(const Election& chosen, const Listener& listener) const {
  for (const std::string& broken : broken_assumptions(chosen))
    listener.on_note("checking outside its assumptions: " + broken);
  Recording recording(record);
  CheckOptions watched = wanted();
  watched.keep_going = listener.keep_going;
  CheckResult result = check_schedules(chosen.instance(0), chosen.plan.message_bound, watched);
  if (listener.on_result) listener.on_result(result);
  if (recording.wanted() && result.counterexample) {
    trace_counterexample({source, chosen, election}, *result.counterexample, recording.sink());
    recording.commit();
  } else if (recording.wanted()) {
    listener.on_note("there is no counterexample, so no file was written");
  }
  return result;
}

namespace {

struct Check : CheckRequest {
  Exit act(const Program& program, const std::shared_ptr<const Network>& network) const {
    const Election chosen = prepare_for_check(program.catalog, network, election);
    Progress progress;
    const auto note = [](const std::string& text) { tell("note", text); };
    const auto keep_going = [&](std::uint64_t states) {
      return progress.show([&] { return counted(states, "state"); });
    };
    const auto show = [&](const CheckResult& found) {
      progress.clear();
      emit_result(json ? check_json(chosen, wanted(), found) : check_text(source, chosen, wanted(), found));
    };
    const CheckResult result = perform(chosen, {note, keep_going, show});
    return result.counterexample                        ? Exit::election_failed
           : result.verdict == CheckResult::Verdict::ok ? Exit::done
                                                        : Exit::ended_early;
  }
};

}  // namespace

Command check_command() {
  const auto check = std::make_shared<Check>();
  return {"check", "Explore every schedule: prove an instance right, or show the shortest way to break it",
          check->options(), [check](const Program& program) {
            return check->for_each_network([&](const auto& network) { return check->act(program, network); });
          }};
}

}  // namespace elect::cli
