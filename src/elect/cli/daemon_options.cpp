#include "elect/cli/daemon_options.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <csignal>

#include "elect/cli/signals.hpp"
#include "elect/live/lease/short_lease.hpp"
#include "elect/support/error.hpp"

namespace elect::cli {
namespace {

Option program_option(const std::string& name, std::string help, live::CommandLine& target) {
  return {name, "PROGRAM", std::move(help), [name, &target](const std::string& words) {
            api::require_words({name}, words);
            target = {words};
          }};
}

}  // namespace

void serve_as_node(const live::DaemonOptions& options) {
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // What only holds a closed descriptor's place would fail each write of the job.
    if ((fcntl(standard, F_GETFL) & O_PATH) != 0) dup2(Descriptor(open("/dev/null", O_RDWR)).get(), standard);
  }
  // Tools that rotate logs send these to anything.
  for (const int signal : {SIGUSR1, SIGUSR2}) std::signal(signal, [](int /*signal*/) {});
  live::Daemon daemon(options);
  const StopOnSignal stopper([&daemon] { daemon.stop(); });
  handle_signals();  // A cluster's member begins without handlers.
  std::signal(SIGXFSZ, [](int /*signal*/) {});
  daemon.run();
}

Option time_option(const std::string& name, const char* help, live::Duration& target) {
  return {name, "TIME", fmt::format("{} ({:g}s)", help, static_cast<double>(target.count()) / 1000),
          [name, &target](const std::string& text) { target = live::parse_duration(text, name); }};
}

Options daemon_options(live::DaemonOptions& daemon) {
  live::NodeOptions& node = daemon.node;
  return {
      program_option("--exec", "Run this only while leading, without a shell; its arguments follow --",
                     daemon.program),
      program_option("--on-gain", "Run this when a term begins, before the job", daemon.on_gain),
      program_option("--on-loss", "Run this when a term ends, even if the daemon was killed", daemon.on_loss),
      {.names = "--voters",
       .value_name = "A,B,C",
       .help =
           "One leader anywhere, by a majority of these (with a job or hook,\nthis node and its neighbours)",
       .set =
           [&node](const std::string& text) {
             for (const std::string_view name : api::read_items({"--voters"}, text))
               node.voters.emplace_back(name);
           },
       .repeatable = true},
      flag_option("--per-partition", "One leader in each connected part, even with a job or hook",
                  daemon.per_partition),
      {"--lease", "TIME", "How long the voters' grant lasts (the timeout)",
       [&node](const std::string& text) { node.lease = live::parse_duration(text, "--lease"); }},
      text_option("--state-dir", "DIR", "Where votes are kept (STATE_DIRECTORY, or under XDG_STATE_HOME)",
                  node.state_dir),
      program_option("--check", "The node stands only while this exits with 0", daemon.check),
      time_option("--check-interval", "Between checks, and the most that one may take",
                  daemon.check_interval),
      {"--rotate", "PERIOD", "The leader draws lots anew after a time such as 500ms, 30s or 1h",
       [&node](const std::string& text) { node.rotate = live::parse_duration(text, "--rotate"); }},
      count_option(
          "--min-members", "N", "A smaller part has no leader; the same on all nodes (1)",
          [&node](auto count) { node.min_members = count; }, 1, UINT32_MAX),
      time_option("--heartbeat", "Between signs of life on a link", node.heartbeat),
      time_option("--timeout", "A neighbour that is silent for this long is gone", node.timeout),
      time_option("--grace", "At its start, a node waits this long for neighbours before it leads",
                  node.grace),
      time_option("--stop-timeout", "From SIGTERM to SIGKILL for the job, and the most for the loss hook",
                  daemon.stop_timeout),
  };
}

bool complete(live::DaemonOptions& daemon, const std::vector<std::string>& arguments,
              const std::function<bool(const char* option)>& is_given) {
  live::NodeOptions& node = daemon.node;
  daemon.program.insert(daemon.program.end(), arguments.begin(), arguments.end());
  if (daemon.check_interval < live::Duration(1)) throw InputError("--check-interval must be at least 1ms");
  if (daemon.per_partition && node.is_exclusive())
    throw InputError("--per-partition is the opposite of --voters; leave out one");
  const bool exclusive = node.is_exclusive() || (daemon.acts_on_leading() && !daemon.per_partition);
  for (const char* option : {"--lease", "--reset-voters"}) {
    if (!exclusive && is_given(option))
      throw InputError("{} has no effect without voters; add --voters, or leave it out", option);
  }
  if (!is_given("--timeout")) live::fit_timeout_to_lease(node, is_given("--heartbeat"));
  daemon.executor = {"/proc/self/exe", "release"};
  return exclusive;
}

}  // namespace elect::cli
