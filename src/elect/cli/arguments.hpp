#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>

#include "elect/cli/command.hpp"
#include "elect/experiment/trials.hpp"
#include "elect/io/load.hpp"

namespace elect::cli {

using NetworkAction = std::function<Exit(const std::shared_ptr<const Network>&)>;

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

  /// Marks an option that writes one file, so that it refuses a source of many graphs.
  Option for_one_network(Option option);

  /// Loads each network of the source, shows the reader's notes and acts on it. Among many graphs, `json` is
  /// set, and one that is refused does not stop the rest.
  Exit for_each_network(const NetworkAction& act);
  Exit for_each_election(const Program& program, const std::function<Exit(const Election&)>& act);

  /// Prints the result for the current network. As JSON, it says which graph of the file that is.
  void emit_result(const std::string& result) const;

  /// Says why a trial failed, and gives the shell command that repeats it.
  Exit report_failure(const Program& program, const Election& failed, std::uint64_t trial,
                      std::string_view reason) const;

 private:
  Exit act_on_one_of_many(const FoundNetwork& found, const NetworkAction& act) const;

  std::string one_network_option_;
  std::optional<GraphLine> current_graph_;
};

/// Quoted, if a shell would otherwise not take it as it stands.
std::string shell_word(std::string_view text);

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
