#include "elect/report/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "elect/report/recovery.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

std::string network_line(std::string_view source, const Network& network, const Shape& shape) {
  return fmt::format("{}: {}, {}, {}", source, describe(network, shape),
                     counted(network.node_count(), "node"), counted(network.edge_count(), "edge"));
}

std::string counts_table(std::span<const char* const> names, const Outcome& outcome) {
  Table table(std::string(names.size(), 'r'));
  table.add({names.begin(), names.end()});
  for (unsigned phase = 0; phase < outcome.phases(); ++phase) {
    const auto& counts = outcome.counts[phase];
    std::vector<std::string> row{std::to_string(phase)};
    for (std::size_t column = 0; column + 1 < names.size(); ++column)
      row.push_back(with_commas(counts[column]));
    table.add(std::move(row));
  }
  return table.text();
}

}  // namespace

Table election_heading(std::string_view source, const Election& election) {
  Table table("ll");
  table.add({"network", network_line(source, election.network(), election.shape)});
  table.add({"algorithm", fmt::format("{} {}", election.algorithm, election.plan.route)});
  table.add({"seed", std::to_string(election.scenario->seed)});
  return table;
}

std::string algorithms_text(const Catalog& catalog) {
  Table table("ll");
  for (const Algorithm& algorithm : catalog) {
    table.add({algorithm.name, algorithm.summary});
    table.add({"  needs", algorithm.needs});
    table.add({"  bound", algorithm.bound});
    table.add({});
  }
  return table.text() +
         "Bounds count messages without the announcement, for N nodes, E edges, k initiators and a tree of "
         "diameter D.\n"
         "A whole traversal takes F hops, and at most f(x) while it holds x nodes.\n";
}

std::string info_text(std::string_view source, const Network& network, const Shape& shape,
                      std::span<const Applicability> algorithms) {
  Port least = no_port, most = 0;
  for (NodeIndex node = 0; node < network.node_count(); ++node) {
    least = std::min(least, network.degree(node));
    most = std::max(most, network.degree(node));
  }
  Table facts("ll");
  facts.add({"network", network_line(source, network, shape)});
  facts.add({"degrees", fmt::format("{} to {}", with_commas(least), with_commas(most))});
  if (shape.holes.value_or(0) != 0) facts.add({"a hole", locate_hole(network)});
  std::vector<std::string_view> attributes;
  for (const auto& [name, values] : network.data().attributes) attributes.push_back(name);
  if (!attributes.empty()) facts.add({"attributes", fmt::format("{}", fmt::join(attributes, ", "))});

  if (shape.components > 1) {
    return facts.text() + "\nNo election reaches separate parts; --largest-component keeps the largest.\n";
  }
  Table table("lll");
  for (const auto& [name, route, needs] : algorithms)
    table.add({name, route ? "yes" : "no", route.value_or("needs " + needs)});
  return facts.text() + '\n' + table.text();
}

std::string run_text(std::string_view source, const Election& election, std::uint64_t trial,
                     const RunResult& result) {
  if (election.scenario->faults) return recovery_text(source, election, trial, result);
  const Outcome& outcome = result.outcome;
  const Plan& plan = election.plan;
  Table table = election_heading(source, election);
  if (trial != 0) table.add({"trial", std::to_string(trial)});
  table.add({"leader",
             result.failure ? "FAILED: " + *result.failure : election.network().describe(outcome.leader)});
  table.add(
      {"messages", fmt::format("{} (bound {}), and {} to announce the result", with_commas(outcome.messages),
                               with_commas(plan.message_bound), with_commas(outcome.announcements))});
  if (!result.failure) {
    std::string duration = rounded(outcome.duration);
    if (plan.leaf_removal) {
      duration += fmt::format(" lifetimes (the paper predicts a mean of {})",
                              rounded(election.duration_law().mean()));
    }
    table.add({"duration", duration});
    table.add({"all knew", "at time " + rounded(outcome.finish_time)});
  }
  return plan.count_names.empty() ? table.text()
                                  : table.text() + '\n' + counts_table(plan.count_names, outcome);
}

}  // namespace elect
