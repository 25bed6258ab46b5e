#include "elect/cli/arguments.hpp"
#include "elect/cli/terminal.hpp"

namespace elect::cli {
namespace {

struct ReplayCommand : api::ReplayRequest {
  Exit act(const Program& program) const {
    const auto replay = api::replay(program.catalog, *this, telling_notes());
    if (!replay) return Exit::done;
    emit(replay->text());
    return replay->story.failure ? Exit::election_failed : Exit::done;
  }
};

}  // namespace

Command replay_command() {
  return request_command<ReplayCommand>("replay", "Make a page from a trace, or tell its steps");
}

}  // namespace elect::cli
