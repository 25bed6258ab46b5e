#include "elect/cli/arguments.hpp"
#include "elect/report/json.hpp"
#include "elect/report/text.hpp"

namespace elect::cli {
namespace {

struct Run : Arguments {
  std::uint64_t trial = 0;

  Options options() {
    return join({network_options(),
                 election_options(),
                 {count_option("--trial", "I", "Repeats trial I of a batch with this seed (0)",
                               [this](auto number) { trial = number; }),
                  json_option()}});
  }

  Exit act(const Program& program, const Election& chosen) const {
    const RunResult result = run_election(chosen, trial);
    emit_result(json ? run_json(chosen, trial, result) : run_text(source, chosen, trial, result));
    return result.failure ? report_failure(program, chosen, trial, *result.failure) : Exit::done;
  }
};

}  // namespace

Command run_command() { return election_command<Run>("run", "Run one election"); }

}  // namespace elect::cli
