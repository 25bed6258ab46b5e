#include "elect/catalog/faults.hpp"
#include "elect/cli/requests.hpp"
#include "elect/report/json.hpp"
#include "elect/report/text.hpp"

namespace elect::cli {

Options RunRequest::options() {
  return join(
      {network_options(),
       election_options(),
       {count_option("--trial", "I", "Repeats trial I of a batch with this seed (0)",
                     [this](auto number) { trial = number; }),
        text_option("--faults", "SCRIPT", "Such as '50 crash leader; 99 boot', a file of that, or random:K",
                    election.faults),
        json_option()},
       record.options(*this, "the run")});
}

RunResult RunRequest::perform(const Election& chosen) const {
  Recording recording(record);
  RunResult result = recording.wanted() ? trace_run({source, chosen, election}, trial, recording.sink())
                                        : run_election(chosen, trial);
  recording.commit();
  return result;
}

namespace {

struct Run : RunRequest {
  Exit act(const Program& program, const Election& prepared) const {
    const Election chosen = with_faults(prepared, election, trial);
    const RunResult result = perform(chosen);
    emit_result(json ? run_json(chosen, trial, result) : run_text(source, chosen, trial, result));
    return result.failure ? report_failure(program, chosen, trial, *result.failure) : Exit::done;
  }
};

}  // namespace

Command run_command() { return election_command<Run>("run", "Run one election"); }

}  // namespace elect::cli
