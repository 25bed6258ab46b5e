#include "elect/report/samples.hpp"

#include <fmt/compile.h>

#include "elect/report/csv.hpp"

namespace elect {

std::string sample_rows(const Network& network, std::uint64_t first_trial, std::span<const Sample> samples) {
  fmt::memory_buffer rows;
  const fmt::appender out(rows);
  for (const Sample& sample : samples) {
    if (sample.winner == Sample::none) {
      fmt::format_to(out, FMT_COMPILE("{},false,,,\n"), first_trial++);
      continue;
    }
    fmt::format_to(out, FMT_COMPILE("{},true,{},{},"), first_trial++,
                   sample.has_winner() ? csv_field(network.name(sample.winner)) : "", sample.duration);
    if (sample.messages != Sample::uncounted) fmt::format_to(out, FMT_COMPILE("{}"), sample.messages);
    rows.push_back('\n');
  }
  return fmt::to_string(rows);
}

}  // namespace elect
