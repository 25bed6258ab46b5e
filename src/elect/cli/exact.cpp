#include "elect/report/exact.hpp"

#include <fmt/core.h>

#include "elect/cli/requests.hpp"

namespace elect::cli {

Options ExactRequest::options() {
  Options lifetimes = election_options();
  std::erase_if(lifetimes,
                [](const Option& option) { return option.names != "--rate" && option.names != "--weights"; });
  return join(
      {network_options(),
       lifetimes,
       {flag_option("--law-only", "Only the duration law, for any network of any size", wanted.law_only),
        {"--quantiles", "P,Q", "Which quantiles of the duration to give (0.5,0.9,0.99,0.999)",
         [this](const std::string& text) { wanted.quantiles = parse_quantiles(text); }},
        json_option()}});
}

std::optional<ExactResult> ExactRequest::from_size_alone() const {
  if (!wanted.law_only || !election.weights.empty() || election.rate != ElectionOptions{}.rate)
    return std::nullopt;
  return law_of_generator(source, wanted);
}

namespace {

struct Exact : ExactRequest {
  Exit show(const Network* network, const ExactResult& result) const {
    emit_result(json ? exact_json(network, result) : exact_text(source, network, result));
    return Exit::done;
  }

  Exit run(const Program& program) {
    if (const auto result = from_size_alone()) return show(nullptr, *result);
    return for_each_election(program, [&](const Election& chosen) {
      return show(&chosen.network(), analyse_exactly(chosen, wanted));
    });
  }
};

}  // namespace

Command exact_command() {
  const auto exact = std::make_shared<Exact>();
  return {"exact",
          fmt::format("Work out chances (up to {} nodes) and durations without sampling", max_exact_nodes),
          exact->options(), [exact](const Program& program) { return exact->run(program); }};
}

}  // namespace elect::cli
