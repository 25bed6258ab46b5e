#include "elect/engine/election.hpp"

#include <fmt/format.h>

#include "elect/engine/faults/planning.hpp"
#include "elect/engine/simulate/simulate.hpp"

namespace elect {
namespace {

class GeneralEngine final : public Engine {
 public:
  explicit GeneralEngine(const Election& election)
      : election_(election), protocol_(election.plan.make_protocol()) {}

  const Outcome& run(std::uint64_t trial) override {
    // An open protocol keeps its nodes' objects for as long as it lives.
    if (protocol_->description().open) protocol_ = election_.plan.make_protocol();
    return outcome_ =
               simulate(election_.instance(trial, protocol_), election_.plan.message_bound, {}, keep_going);
  }

 private:
  const Election& election_;
  std::shared_ptr<const AnyProtocol> protocol_;
  Outcome outcome_;
};

}  // namespace

std::string ParameterValue::value_text() const {
  if (type == Type::flag) return value != 0 ? "true" : "false";
  return fmt::format("{}", value);
}

Instance Election::instance(std::uint64_t trial, std::shared_ptr<const AnyProtocol> protocol) const {
  Instance instance(protocol ? std::move(protocol) : plan.make_protocol(), scenario, trial);
  if (scenario->fault_choice) instance.set_faults(plan_faults(instance, plan.message_bound));
  return instance;
}

std::unique_ptr<Engine> Election::engine() const {
  if (plan.make_engine && scenario->is_calm() && !scenario->until) return plan.make_engine(scenario);
  return std::make_unique<GeneralEngine>(*this);
}

RunResult run_election(const Election& election, std::uint64_t trial, std::function<bool()> keep_going) {
  const auto engine = election.engine();
  engine->keep_going = std::move(keep_going);
  return RunResult(engine->run(trial));
}

}  // namespace elect
