#include "elect/cli/arguments.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/support/text.hpp"

namespace elect::cli {
namespace {

struct CheckCommand : api::CheckRequest {
  Networks networks;

  void options(auto&& option) {
    CheckRequest::options(option);
    option(json_option, networks.json);
  }

  Exit act(const Program& program) {
    return networks.for_each_election(program, *this, [&] { return act_on_network(program); });
  }

  Exit act_on_network(const Program& program) const {
    Progress progress;
    api::Listener listener = telling_notes();
    listener.keep_going = [&](std::uint64_t states) {
      return progress.show([&] { return counted(states, "state"); });
    };
    const api::Check check = api::check(program.catalog, *this, listener, [&](const api::Check& found) {
      progress.clear();
      networks.show(found);
    });
    if (check.result.counterexample) return Exit::election_failed;
    return check.result.verdict == CheckResult::Verdict::ok ? Exit::done : Exit::ended_early;
  }
};

}  // namespace

Command check_command() {
  return request_command<CheckCommand>(
      "check", "Explore every schedule: prove an instance right, or show the shortest way to break it");
}

}  // namespace elect::cli
