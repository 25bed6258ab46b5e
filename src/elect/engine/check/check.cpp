#include "elect/engine/check/check.hpp"

#include <algorithm>
#include <cmath>

#include "elect/engine/check/counterexample.hpp"
#include "elect/engine/check/placements.hpp"
#include "elect/support/error.hpp"
#include "elect/support/machine.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

constexpr NodeIndex max_nodes_checked = 10'000;
constexpr NodeIndex max_nodes_for_all_identities = 12;
constexpr NodeIndex max_nodes_with_faults = 12;

// As unit exponentials these are ln 2 and 2 ln 2, so sums of them tie exactly.
constexpr std::uint32_t short_life = 1U << 31;
constexpr std::uint32_t long_life = 1U << 30;

void refuse_hopeless(const Instance& instance, const CheckOptions& options) {
  const NodeIndex nodes = instance.network().node_count();
  if (nodes > max_nodes_checked) {
    throw InputError("check takes at most {}, and this network has {}; trials samples schedules instead",
                     counted(max_nodes_checked, "node"), with_commas(nodes));
  }
  if (options.all_identities && nodes > max_nodes_for_all_identities) {
    throw InputError("--all-ids takes at most {}, and this network has {}; give one order with --ids",
                     counted(max_nodes_for_all_identities, "node"), nodes);
  }
  if (instance.scenario().faults && nodes > max_nodes_with_faults) {
    throw InputError(
        "check --faults takes at most {}, and this network has {}; run --faults random:K samples instead",
        counted(max_nodes_with_faults, "node"), with_commas(nodes));
  }
  if (!instance.scenario().faults && !options.fault_kinds.empty())
    throw InputError("--fault-kinds needs --faults K");
  const auto is_exponential = [](double weight) { return weight == 0 || weight == 1; };
  if (options.few_lifetimes && !std::ranges::all_of(instance.scenario().weights, is_exponential)) {
    throw InputError("--draws few needs weights of 0 or 1; leave out one of the two options");
  }
}

/// Counts through the choices of lifetime like an odometer. A search adds the wheels that it meets.
bool next_lifetimes(std::vector<FixedDraw>& draws) {
  while (!draws.empty() && draws.back().bits == long_life) draws.pop_back();
  if (!draws.empty()) draws.back().bits = long_life;
  return !draws.empty();
}

/// Adds one instance to the result.
void check_instance(const Instance& instance, std::uint64_t message_bound, const CheckOptions& options,
                    CheckResult& result) {
  const check::Limits limits{instance.scenario().message_limit(message_bound),
                             options.max_bytes != 0 ? options.max_bytes : physical_memory_bytes() / 2,
                             [&](std::uint64_t states) {
                               return !options.keep_going || options.keep_going(result.states + states);
                             }};
  const check::System::Rules rules{.any_initiators = options.any_initiators, .drop_stale = options.reduce};
  check::Model model(instance);
  const check::SearchResult found = check::search(check::System(model, rules), options.reduce, limits);

  ++result.instances;
  result.states += found.states;
  result.transitions += found.transitions;
  result.miss_chance += std::pow(static_cast<double>(found.states), 2) * 0x1p-65;
  result.fewest_messages = std::min(result.fewest_messages, found.fewest_messages);
  result.most_messages = std::max(result.most_messages, found.most_messages);
  for (std::size_t node = 0; node < found.winners.size(); ++node)
    result.winners[node] = result.winners[node] || found.winners[node];

  using Verdict = CheckResult::Verdict;
  if (found.stop == check::Stop::violation) {
    result.verdict = Verdict::violated;
    result.counterexample = check::shorten(model, rules, found.violation, limits);
    result.counterexample->instance.choose_draw = nullptr;
  } else if (found.stop != check::Stop::finished) {
    result.verdict = found.stop == check::Stop::memory ? Verdict::out_of_memory : Verdict::interrupted;
  }
}

/// Adds every order of identities and choice of lifetimes that the options ask for. Returns whether all is
/// well.
bool check_variants(Instance instance, std::uint64_t message_bound, const CheckOptions& options,
                    CheckResult& result) {
  const bool permute = options.all_identities && instance.protocol().description().assumes.identities;
  if (permute) std::ranges::sort(instance.identities);
  if (options.few_lifetimes) {
    instance.choose_draw = [&instance](const FixedDraw& seeded) {
      if (seeded.draw.purpose != Purpose::lifetime && seeded.draw.purpose != Purpose::rematch)
        return seeded.bits;
      return instance.fixed_draws.emplace_back(FixedDraw{seeded.node, seeded.draw, short_life}).bits;
    };
  }
  do {
    if (result.instances > 0 && options.keep_going && !options.keep_going(result.states)) {
      result.verdict = CheckResult::Verdict::interrupted;
    } else {
      check_instance(instance, message_bound, options, result);
    }
    if (result.verdict != CheckResult::Verdict::ok) return false;
  } while (next_lifetimes(instance.fixed_draws) ||
           (permute && std::ranges::next_permutation(instance.identities).found));
  return true;
}

}  // namespace

CheckResult check_schedules(Instance instance, std::uint64_t message_bound, const CheckOptions& options) {
  refuse_hopeless(instance, options);
  CheckResult result{.winners = std::vector<bool>(instance.network().node_count())};
  if (!instance.scenario().faults) {
    check_variants(instance, message_bound, options, result);
    return result;
  }
  check::for_each_placement(instance.network(), options.faults,
                            options.fault_kinds.empty() ? Fault::all_kinds() : options.fault_kinds,
                            [&](const FaultPlan& plan) {
                              instance.set_faults(plan);
                              return check_variants(instance, message_bound, options, result);
                            });
  return result;
}

}  // namespace elect
