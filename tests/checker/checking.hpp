#pragma once

#include <gtest/gtest.h>

#include <string>

#include "elect/engine/check/check.hpp"
#include "elect/engine/stepped_run.hpp"
#include "elect/report/trace/narration.hpp"

namespace elect {

using Verdict = CheckResult::Verdict;

/// How the counterexample fails in the simulator, which shares no step of the search.
inline std::string replayed_failure(const CheckResult& result, std::uint64_t message_bound) {
  if (!result.counterexample) return "no counterexample";
  const Counterexample& found = *result.counterexample;
  if (found.cycle_start) {
    EXPECT_TRUE(closes_cycle(found.instance, found.schedule, *found.cycle_start));
  }
  return tell_schedule(found.instance, found.schedule, found.cycle_start, message_bound)
      .failure.value_or("no failure");
}

/// Returns the result that the reduced and the unreduced search agree on.
inline CheckResult check_both_ways(const Instance& instance, std::uint64_t message_bound,
                                   CheckOptions options) {
  CheckResult reduced = check_schedules(instance, message_bound, options);
  options.reduce = false;
  const CheckResult plain = check_schedules(instance, message_bound, options);
  EXPECT_EQ(reduced.verdict, plain.verdict);
  if (reduced.counterexample && plain.counterexample) {
    EXPECT_NE(replayed_failure(reduced, message_bound), "no failure");
    EXPECT_NE(replayed_failure(plain, message_bound), "no failure");
    if (reduced.counterexample->cycle_start.has_value() == plain.counterexample->cycle_start.has_value()) {
      EXPECT_EQ(reduced.counterexample->schedule.size(), plain.counterexample->schedule.size());
    }
  } else {
    EXPECT_EQ(reduced.fewest_messages, plain.fewest_messages);
    EXPECT_EQ(reduced.most_messages, plain.most_messages);
    EXPECT_EQ(reduced.winners, plain.winners);
    EXPECT_LE(reduced.states, plain.states);
  }
  return reduced;
}

}  // namespace elect
