#include "elect/cli/command.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/report/page/page_file.hpp"
#include "elect/report/text.hpp"
#include "elect/report/trace/trace_reader.hpp"

namespace elect::cli {
namespace {

struct Replay {
  std::string trace_path;
  std::string page_path;

  Exit write_page() const {
    PageFile page(page_path, trace_path);
    for_each_trace_line(trace_path, [&](std::string_view line) { page.add_line(line); });
    page.commit();
    return Exit::done;
  }

  Exit run_again(const Program& program) const {
    const Trace trace = read_trace(trace_path);
    const auto [election, instance, story] = rerun(program.catalog, trace);
    emit(election_heading(trace.source, election).text() + '\n' + story_text(instance, story));
    if (story.failure != trace.failure)
      tell("note", "the recorded run ended otherwise: " + trace.failure.value_or("with one leader"));
    return story.failure ? Exit::election_failed : Exit::done;
  }
};

}  // namespace

Command replay_command() {
  const auto replay = std::make_shared<Replay>();
  return {"replay",
          "Make a page from a trace, or run its schedule again in the simulator",
          {text_option("trace", "TRACE", "A file from run --trace or check --trace", replay->trace_path),
           text_option("-o,--output", "FILE.html", "The page; without it, the steps are printed",
                       replay->page_path)},
          [replay](const Program& program) {
            return replay->page_path.empty() ? replay->run_again(program) : replay->write_page();
          }};
}

}  // namespace elect::cli
