#include "elect/report/trace/narration.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "elect/engine/handler_error.hpp"
#include "elect/report/table.hpp"

namespace elect {
namespace {

std::string kind_of(const Instance& instance, const Memory& message) {
  Values values;
  const std::size_t kind = instance.protocol().read_message(message, values);
  return instance.protocol().description().kinds[kind].name;
}

std::string neighbour(const Instance& instance, NodeIndex node, Port port) {
  return instance.network().name(instance.network().links(node)[port].neighbour);
}

std::string noticing(const Instance& instance, NodeIndex node, const FaultNotice& notice) {
  constexpr std::array<std::string_view, FaultNotice::names.size()> phrases{"sees its link to {} go down",
                                                                            "sees its link to {} come up",
                                                                            "is told again of its link to {}",
                                                                            "crashes",
                                                                            "boots",
                                                                            "reboots unnoticed",
                                                                            "is asked to rotate",
                                                                            "is asked to resign",
                                                                            "is asked to re-elect"};
  return fmt::format(fmt::runtime(phrases[static_cast<std::size_t>(notice.kind)]),
                     notice.port == no_port ? "" : neighbour(instance, node, notice.port));
}

std::string sentence(const Instance& instance, const Observation& seen) {
  const std::string node = instance.network().name(seen.what.node);
  const std::string rule = seen.step.rule.text != nullptr ? fmt::format(": {}", seen.step.rule.text) : "";
  if (seen.what.stimulus == Stimulus::start) return fmt::format("node {} starts{}", node, rule);
  if (const FaultNotice* notice = seen.step.turn.notice())
    return fmt::format("node {} {}{}", node, noticing(instance, seen.what.node, *notice), rule);
  if (seen.what.stimulus == Stimulus::timer) return fmt::format("node {} times out{}", node, rule);
  return fmt::format("node {} {} {} from {}{}", node, seen.step.woken ? "is woken by" : "gets",
                     kind_of(instance, seen.message), neighbour(instance, seen.what.node, seen.in), rule);
}

/// One message to several neighbours is told once.
std::string sends(const Instance& instance, const Observation& seen) {
  std::string text, last;
  for (const Action& action : seen.step.turn.actions) {
    const auto* send = std::get_if<action::Send>(&action);
    if (send == nullptr) continue;
    const std::string kind = kind_of(instance, send->message);
    std::vector<std::string> fields;
    for (const ShownField& field : instance.protocol().show_message(send->message))
      fields.push_back(field.name + ' ' + field.brief);
    const std::string message =
        send->announcement || fields.empty() ? kind : fmt::format("{} ({})", kind, fmt::join(fields, ", "));
    text += message == last ? ", " : fmt::format("{}{} to ", text.empty() ? "" : "; ", message);
    text += neighbour(instance, seen.what.node, send->port);
    last = message;
  }
  return text;
}

std::string happy_ending(const Instance& instance, const Outcome& outcome) {
  if (!instance.scenario().faults)
    return fmt::format("node {} leads, and all know it", instance.network().describe(outcome.leader));
  const std::vector<ConnectedPart> parts = RunHistory::at_end(instance.scenario(), outcome).parts();
  if (parts.empty()) return "every node is off";
  return std::ranges::count(parts, no_node, &ConnectedPart::leader) == 0
             ? "each part has one leader, and all its members know it"
             : "each part has one leader or nobody who may lead, and all its members know it";
}

}  // namespace

std::optional<std::string> failure_of(const Instance& instance, const Outcome& outcome,
                                      std::uint64_t message_bound, std::optional<std::size_t> cycle_start,
                                      std::size_t steps) {
  if (!cycle_start) return find_failure(outcome, instance.scenario(), message_bound);
  return fmt::format("the run need never end: steps {} to {} can repeat for ever", *cycle_start + 1, steps);
}

Story tell_schedule(const Instance& instance, std::span<const ScheduledStep> schedule,
                    std::optional<std::size_t> cycle_start, std::uint64_t message_bound) {
  Story story;
  try {
    story.outcome = observe_schedule(instance, schedule, [&](const Observation& seen) {
      story.steps.push_back(sentence(instance, seen));
      story.sends.push_back(sends(instance, seen));
    });
  } catch (const HandlerError& error) {
    story.failure = fmt::format("step {} raises the exception", story.steps.size() + 1);
    error.add_note(fmt::format("The schedule that leads there:\n{}", trim(story_text(instance, story))));
    throw;
  }
  story.failure = failure_of(instance, story.outcome, message_bound, cycle_start, schedule.size());
  return story;
}

std::string story_text(const Instance& instance, const Story& story) {
  std::string text;
  if (instance.protocol().description().assumes.identities) {
    text = fmt::format("Identities, by position: {}\n\n", fmt::join(instance.identities, ","));
  }
  Table table("rl");
  for (std::size_t i = 0; i < story.steps.size(); ++i) {
    table.add({fmt::format("{}.", i + 1), story.steps[i]});
    if (!story.sends[i].empty()) table.add({"", "    sends " + story.sends[i]});
  }
  const std::string ending = story.failure ? *story.failure : happy_ending(instance, story.outcome);
  return fmt::format("{}{}\nResult: {}.\n", text, table.text(), printable(ending));
}

}  // namespace elect
