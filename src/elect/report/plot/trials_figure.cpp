#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "elect/report/plot/figures.hpp"
#include "elect/report/plot/wins_panel.hpp"

namespace elect {
namespace {

Points density_curve(const DurationLaw& law, double from, double to) {
  constexpr int steps = 200;
  const double step = (to - from) / steps;
  Points curve;
  for (int i = 0; i < steps; ++i) {
    const double time = from + i * step;
    curve.push_back({time + step / 2, (law.cdf(time + step) - law.cdf(time)) / step});
  }
  return curve;
}

Panel durations_panel(const TrialsResult& result) {
  const auto trials = static_cast<double>(result.sums.duration.count);
  const auto rows =
      equal_rows(result.duration_bins, static_cast<unsigned>(std::clamp(3 * std::cbrt(trials), 8.0, 80.0)));
  Points bars;
  for (const auto& [from, to, count] : rows)
    bars.push_back({(from + to) / 2, static_cast<double>(count) / trials / (to - from), to - from});

  Panel panel("duration", "probability density");
  panel.add(bars, fmt::format("boxes fc rgb '{}' fs solid border lc rgb 'white'", plot_colours[5]),
            "observed");
  double from = rows.front().from, to = rows.back().to;
  if (result.law && result.law->is_continuous()) {
    // Delays can move the durations right away from the prediction; both must show.
    from = std::min(from, result.law->quantile(0.001));
    to = std::max(to, result.law->quantile(0.999));
    panel.add(density_curve(*result.law, from, to), "lines lw 1.5 lc rgb 'black'", "predicted");
  }
  panel.set(fmt::format("xrange [{}:{}]", from, to));
  panel.set("yrange [0:*]");
  return panel;
}

}  // namespace

Figure trials_figure(const Election& election, const TrialsResult& result) {
  const Moments& duration = result.sums.duration;
  if (duration.count == 0) return {};
  Figure figure{wins_panel(election, result)};
  if (duration.min < duration.max) figure.push_back(durations_panel(result));
  return figure;
}

}  // namespace elect
