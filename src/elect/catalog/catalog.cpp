#include "elect/catalog/catalog.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "elect/catalog/assumptions.hpp"
#include "elect/catalog/traversals.hpp"
#include "elect/io/weights.hpp"
#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

double parse_rate_exponent(std::string_view text) {
  if (text == "weight") return 1;
  if (text == "constant") return 0;
  constexpr std::string_view prefix = "power:";
  const auto exponent = text.starts_with(prefix) ? parse_number(text.substr(prefix.size())) : std::nullopt;
  if (!exponent || std::abs(*exponent) > 10) {
    throw InputError("--rate must be weight, constant or power:A with A from -10 to 10, not '{}'", text);
  }
  return *exponent;
}

/// Returns the total.
double set_weights(const ElectionOptions& options, Scenario& scenario) {
  const std::string& source = options.weights;
  if (source.empty()) return scenario.network->node_count();
  std::vector<double> weights = load_weights(source, *scenario.network, options.weights_encoding);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (total == 0) throw InputError("--weights {}: all weights are 0, so nobody could lead", source);
  if (total > 1e100)
    throw InputError("--weights {}: the weights sum to more than 1e100; scale them down", source);
  if (std::ranges::count(weights, 1.0) == std::ssize(weights)) return total;
  // Below a total of 1, lifetimes would underflow. Scaling keeps the shares.
  for (double& weight : weights) weight /= std::min(total, 1.0);
  scenario.weights = std::move(weights);
  return std::max(total, 1.0);
}

void require_fit_for_faults(const Algorithm& algorithm, const ElectionOptions& options) {
  if (!algorithm.plan_under_faults)
    throw InputError("{} does not recover from faults; use -a fair", algorithm.name);
  const auto refuse = [](bool given, std::string_view option, std::string_view reason) {
    if (given) throw InputError("under --faults {}; leave out {}", reason, option);
  };
  refuse(options.reorder, "--reorder", "links are FIFO, as TCP and serial lines are");
  refuse(options.initiators != "all", "--initiators", "every node starts when it boots");
  refuse(options.traversal != "auto" && options.traversal != "dfs", "--traversal",
         "only dfs fits every part");
  refuse(options.rate != "weight", "--rate", "the election is the fair one");
  refuse(options.as_printed, "--as-printed", "the protocol is our own");
}

Election prepare(const Algorithm& algorithm, const std::shared_ptr<const Network>& network,
                 const Shape& shape, const ElectionOptions& options) {
  require_connected(*network, shape);
  Scenario scenario{
      .network = network,
      .seed = options.seed ? *options.seed : fresh_seed(),
      .delay = DelayModel::parse(options.delay.empty() ? algorithm.default_delay : options.delay),
      .reorder = options.reorder,
      .identities = IdentityChoice::parse(options.ids, *network),
      .initiators = InitiatorChoice::parse(options.initiators, *network),
  };
  Settings settings{.as_printed = options.as_printed, .rate_exponent = parse_rate_exponent(options.rate)};
  choose_traversal(options.traversal, *network, shape, settings);

  const double total_weight = set_weights(options, scenario);
  if (!scenario.weights.empty() && settings.rate_exponent != 1) {
    throw InputError("--rate {} is defined for unit weights only; leave out --rate or --weights",
                     options.rate);
  }

  if (!options.faults.empty()) {
    require_fit_for_faults(algorithm, options);
    scenario.faults = std::make_shared<const FaultPlan>(
        FaultPlan{.scripts = std::vector<NodeScript>(network->node_count())});
  }

  Plan plan =
      (scenario.faults ? algorithm.plan_under_faults : algorithm.plan)({*network, shape, scenario, settings});
  if (plan.assumes.network == NetworkClass::polyominoid && !network->on_grid()) {
    throw InputError("{} reads compass directions, and this network has no grid points; use a grid, or kkm",
                     algorithm.name);
  }
  if (!plan.leaf_removal && (settings.rate_exponent != 1 || !scenario.weights.empty())) {
    throw InputError("{} has no lifetimes for {} to change; leave it out, or use fair", algorithm.name,
                     scenario.weights.empty() ? "--rate" : "--weights");
  }
  if (plan.assumes.network == NetworkClass::oriented_ring && shape.ring &&
      network->wiring() != Wiring::oriented_ring) {
    scenario.network = std::make_shared<const Network>(orient_ring(*network));
  }
  return {algorithm.name, shape, std::make_shared<const Scenario>(std::move(scenario)), std::move(plan),
          total_weight};
}

}  // namespace

std::uint64_t fresh_seed() {
  std::random_device system;
  return std::uniform_int_distribution<std::uint64_t>(0, (std::uint64_t{1} << 48) - 1)(system);
}

const Algorithm& find_algorithm(const Catalog& catalog, std::string_view name) {
  if (name.empty()) return catalog.front();
  const auto found = std::ranges::find(catalog, name, &Algorithm::name);
  if (found != catalog.end()) return *found;
  std::vector<std::string_view> names;
  for (const Algorithm& algorithm : catalog) names.push_back(algorithm.name);
  throw InputError("there is no algorithm '{}'; choose from {}", name, fmt::join(names, ", "));
}

Election prepare_election(const Catalog& catalog, const std::shared_ptr<const Network>& network,
                          const ElectionOptions& options) {
  const Shape shape = recognise(*network);
  Election election = prepare(find_algorithm(catalog, options.algorithm), network, shape, options);
  if (const auto broken = broken_assumptions(election); !broken.empty())
    throw InputError("{}", broken.front());
  return election;
}

Election prepare_for_check(const Catalog& catalog, const std::shared_ptr<const Network>& network,
                           ElectionOptions options) {
  if (options.initiators == "any") options.initiators = "all";  // The bound for all holds for any.
  return prepare(find_algorithm(catalog, options.algorithm), network, recognise(*network), options);
}

std::vector<Applicability> applicable_algorithms(const Catalog& catalog,
                                                 const std::shared_ptr<const Network>& network,
                                                 const Shape& shape) {
  std::vector<Applicability> list;
  for (const Algorithm& algorithm : catalog) {
    Applicability& entry = list.emplace_back(Applicability{algorithm.name, std::nullopt, algorithm.needs});
    try {
      const Election election = prepare(algorithm, network, shape, {.seed = 0});
      if (broken_assumptions(election).empty()) entry.route = election.plan.route;
    } catch (const InputError&) {
      continue;
    }
  }
  return list;
}

}  // namespace elect
