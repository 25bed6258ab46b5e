#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>

#include "elect/cli/command.hpp"
#include "elect/experiment/trials.hpp"
#include "elect/network/load.hpp"

namespace elect::cli {

/// The arguments that several commands share. The options write into this object.
struct Arguments {
  std::string source;
  LoadOptions load;
  ElectionOptions election;
  TrialsOptions batch;
  bool json = false;

  Options network_options();
  Options election_options();
  Options batch_options();
  Option json_option();

  /// Loads the source, shows the reader's notes and acts on it.
  Exit for_each_network(const std::function<Exit(const std::shared_ptr<const Network>&)>& act) const;
  Exit for_each_election(const Program& program, const std::function<Exit(const Election&)>& act) const;

  /// Says why a trial failed, and gives the shell command that repeats it.
  Exit report_failure(const Program& program, const Election& failed, std::uint64_t trial,
                      std::string_view reason) const;
};

Options join(std::initializer_list<Options> groups);

/// A command from `Arguments` with `options()` and `act(program, election)`.
template <class Action>
Command election_command(std::string name, std::string summary) {
  const auto action = std::make_shared<Action>();
  return {std::move(name), std::move(summary), action->options(), [action](const Program& program) {
            return action->for_each_election(
                program, [&](const Election& election) { return action->act(program, election); });
          }};
}

}  // namespace elect::cli
