#include "elect/cli/arguments.hpp"

namespace elect::cli {
namespace {

struct RunCommand : api::RunRequest {
  Networks networks;

  void options(auto&& option) {
    RunRequest::options(option);
    option(json_option, networks.json);
  }

  Exit act(const Program& program) {
    return networks.for_each_election(program, *this, [&] {
      const api::Run run = api::run(program.catalog, *this, telling_notes());
      networks.show(run);
      const auto& failure = run.result.failure;
      return failure ? report_failure(program, *this, run.election, trial, *failure) : Exit::done;
    });
  }
};

}  // namespace

Command run_command() { return request_command<RunCommand>("run", "Run one election"); }

}  // namespace elect::cli
