// The commands that ask a running node.
#include <iostream>
#include <iterator>

#include "elect/cli/command.hpp"
#include "elect/cli/terminal.hpp"
#include "elect/live/control/desk.hpp"
#include "elect/live/lease/will.hpp"

namespace elect::cli {
namespace {

Command operating_command(const std::string& name, std::string summary) {
  struct Request {
    std::string socket;
    bool json = false;
  };
  const auto request = std::make_shared<Request>();
  Options options{text_option("--socket", "PATH", "The node's own --socket", request->socket),
                  flag_option("--json", "Print JSON instead of text", request->json)};
  options[0].required = true;
  return {name, std::move(summary), std::move(options), [name, request](const Program&) {
            emit(live::operate(request->socket, name, request->json));
            return Exit::done;
          }};
}

}  // namespace

std::vector<Command> operating_commands() {
  return {
      operating_command("status", "Show what a running node knows"),
      operating_command("drain", "Have a running node hand over, and not stand until resume"),
      operating_command("resume", "Let a drained node stand again"),
      operating_command("rotate", "Have the leader step down, and all draw lots"),
      operating_command("reload", "Have a running node read its --config again"),
      {"release", "For a job's keeper only: free the lease of a node that has died", {}, [](const Program&) {
         live::carry_out_will({std::istreambuf_iterator<char>(std::cin), {}});
         return Exit::done;
       }}};
}

}  // namespace elect::cli
