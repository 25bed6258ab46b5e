#include "elect/report/check_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "elect/report/json_values.hpp"
#include "elect/report/recovery.hpp"
#include "elect/report/text.hpp"
#include "elect/report/trace/narration.hpp"

namespace elect {
namespace {

using Verdict = CheckResult::Verdict;

std::vector<std::string> winner_names(const Election& election, const CheckResult& result) {
  std::vector<std::string> names;
  for (NodeIndex node = 0; node < result.winners.size(); ++node) {
    if (result.winners[node]) names.push_back(election.network().name(node));
  }
  return names;
}

Story story_of(const Election& election, const Counterexample& counterexample) {
  return tell_schedule(counterexample.instance, counterexample.schedule, counterexample.cycle_start,
                       election.plan.message_bound);
}

std::vector<Identity> identities_of(const Election& election) {
  std::vector<Identity> identities;
  election.scenario->draw_identities(0, identities);
  return identities;
}

void add_coverage(Table& table, const Election& election, const CheckOptions& options) {
  const Assumptions& assumes = election.plan.assumes;
  const std::string starts =
      !options.any_initiators
          ? counted(election.scenario->initiators.count, "initiator") + " before any delivery"
      : assumes.start == Start::everyone ? "all nodes starting at any time"
                                         : "any initiators at any time";
  table.add({"schedules", fmt::format("every order, with {} and {}",
                                      election.scenario->reorder ? "overtaking" : "FIFO links", starts)});
  if (election.scenario->faults) {
    std::vector<std::string_view> kinds;
    for (const Fault::Kind kind : options.fault_kinds)
      kinds.push_back(Fault::names[static_cast<std::size_t>(kind)]);
    table.add({"faults", fmt::format("up to {} of {}, anywhere and at any moment", options.faults,
                                     kinds.empty() ? "any kind" : fmt::to_string(fmt::join(kinds, ", ")))});
  }
  if (assumes.identities) {
    const auto identities = identities_of(election);
    table.add({"identities", options.all_identities    ? "every order"
                             : identities.size() <= 32 ? fmt::format("only {}", fmt::join(identities, ","))
                                                       : "only one order"});
  }
  table.add({"draws", options.few_lifetimes
                          ? "every choice between two lifetimes, so that times tie; the rest by the seed"
                          : "only those of the seed"});
}

}  // namespace

std::string check_text(std::string_view source, const Election& election, const CheckOptions& options,
                       const CheckResult& result) {
  Table table = election_heading(source, election);
  add_coverage(table, election, options);
  table.add({"states", with_commas(result.states) +
                           (result.instances > 1 ? " in " + counted(result.instances, "instance") : "")});
  if (result.counterexample) {
    const Story story = story_of(election, *result.counterexample);
    table.add({"verdict", "VIOLATED: " + story.failure.value()});
    if (const auto& faults = result.counterexample->instance.scenario().faults;
        faults && !faults->faults.empty())
      table.add({"under", describe(faults->faults, election.network())});
    table.add({"schedule",
               counted(story.steps.size(), "step") + (result.counterexample->shortest
                                                          ? ", the shortest"
                                                          : "; the search for a shorter one was cut short")});
    return table.text() + '\n' + story_text(result.counterexample->instance, story);
  }
  if (result.verdict != Verdict::ok) {
    table.add({"verdict", result.verdict == Verdict::interrupted
                              ? "INCOMPLETE: interrupted, with no fault found so far"
                              : "INCOMPLETE: no fault found within the memory limit; raise --max-memory, or "
                                "use fewer nodes or initiators"});
    return table.text();
  }
  table.add(
      {"miss chance", fmt::format("{:.1e}, as states are stored as 64-bit hashes", result.miss_chance)});
  const auto [fewest, most] =
      std::pair(with_commas(result.fewest_messages), with_commas(result.most_messages));
  const bool changing = election.scenario->faults != nullptr;
  table.add({"messages",
             (fewest == most ? "always " + most : fewest + " to " + most) +
                 (changing ? "" : fmt::format(" (bound {})", with_commas(election.plan.message_bound)))});
  const auto winners = winner_names(election, result);
  table.add({"can win", winners.size() > 1 && winners.size() == result.winners.size()
                            ? "every node"
                            : fmt::to_string(fmt::join(winners, ", "))});
  table.add({"verdict", changing
                            ? "ok: each part ends with exactly one leader, known to all; no two overlap "
                              "unless the network splits or a node boots"
                            : "ok: every run ends with exactly one leader, known to all, within the bound"});
  return table.text();
}

std::string check_json(const Election& election, const CheckOptions& options, const CheckResult& result) {
  const bool ok = result.verdict == Verdict::ok;
  Json json = heading(election);
  json.update(
      {{"ok", ok},
       {"complete", ok || result.counterexample},
       {"states", result.states},
       {"transitions", result.transitions},
       {"instances", result.instances},
       {"miss_chance", result.miss_chance},
       {"identities", !election.plan.assumes.identities ? Json()
                      : options.all_identities          ? Json("all")
                                                        : Json(identities_of(election))},
       {"draws", options.few_lifetimes ? "few" : "seed"},
       {"faults", election.scenario->faults ? Json(options.faults) : Json()},
       {"messages", ok ? Json{{"min", result.fewest_messages}, {"max", result.most_messages}} : Json()},
       {"winners", ok ? Json(winner_names(election, result)) : Json()},
       {"failure", nullptr},
       {"counterexample", nullptr}});
  if (const auto& found = result.counterexample) {
    const Story story = story_of(election, *found);
    json["failure"] = story.failure.value();
    json["counterexample"] = {
        {"steps", story.steps},
        {"shortest", found->shortest},
        {"cycle_start", or_null(found->cycle_start)},
        {"identities", election.plan.assumes.identities ? Json(found->instance.identities) : Json()}};
  }
  return line(json);
}

}  // namespace elect
