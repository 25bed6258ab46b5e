#include "elect/cli/command.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/report/text.hpp"
#include "elect/report/trace/trace_reader.hpp"

namespace elect::cli {

Command replay_command() {
  const auto path = std::make_shared<std::string>();
  return {"replay", "Run a trace's schedule again in the simulator, step by step",
          {text_option("trace", "TRACE", "A file from run --trace or check --trace", *path)},
          [path](const Program& program) {
            const Trace trace = read_trace(*path);
            const auto [election, instance, story] = rerun(program.catalog, trace);
            emit(election_heading(trace.source, election).text() + '\n' + story_text(instance, story));
            return story.failure ? Exit::election_failed : Exit::done;
          }};
}

}  // namespace elect::cli
