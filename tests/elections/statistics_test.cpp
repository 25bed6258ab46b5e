#include <gtest/gtest.h>

#include <random>

#include "elections/elections.hpp"

namespace elect {
namespace {

using Cells = std::vector<std::uint64_t>;

TEST(Moments, SurviveALargeOffsetAndAnySplit) {
  const std::vector<double> values{1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16};
  for (std::size_t split = 0; split <= values.size(); ++split) {
    Moments moments = Moments::of(std::span(values).first(split));
    moments.merge(Moments::of(std::span(values).subspan(split)));
    EXPECT_EQ(moments.count, 4);
    EXPECT_DOUBLE_EQ(moments.mean, 1e9 + 10);
    EXPECT_NEAR(moments.variance().value(), (36 + 9 + 9 + 36) / 3.0, 1e-5);
    EXPECT_EQ(moments.min, values.front());
    EXPECT_EQ(moments.max, values.back());
  }
  EXPECT_FALSE(Moments::of(std::span(values).first(1)).variance());
}

TEST(TestUniform, MatchesTheClosedFormsForOneAndTwoDegreesOfFreedom) {
  EXPECT_NEAR(test_uniform(Cells{60, 40}).value().p, std::erfc(std::sqrt(4.0 / 2)), 1e-12);
  EXPECT_NEAR(test_uniform(Cells{10, 20, 30}).value().p, std::exp(-10.0 / 2), 1e-12);
}

TEST(TestUniform, PoolsSparseCellsAndGivesTheRestToTheLastGroup) {
  // Two hits per cell: groups of 3 and 4 cells, which expect 6 and 8 and hold 9 and 5.
  const ChiSquareTest test = test_uniform(Cells{3, 3, 3, 1, 1, 1, 2}).value();
  EXPECT_EQ(test.groups, 2);
  EXPECT_DOUBLE_EQ(test.statistic, 9.0 / 6 + 9.0 / 8);
}

TEST(TestUniform, DeclinesWithoutEnoughHitsOrCells) {
  for (const Cells& cells : {Cells{}, Cells{0, 0}, Cells{100}, Cells{4, 5}})
    EXPECT_FALSE(test_uniform(cells));
}

/// Checks that P(p <= level) is the level, within 4 standard errors and a tenth for the limit law.
void expect_uniform_p_values(std::size_t cells, std::size_t hits, auto test) {
  SCOPED_TRACE(testing::Message() << hits << " hits in " << cells << " cells");
  std::mt19937_64 random(1);
  std::vector<double> p_values(3000);
  for (double& p : p_values) {
    Cells counts(cells);
    for (std::size_t hit = 0; hit < hits; ++hit) ++counts[random() % cells];
    p = test(counts).value().p;
  }
  for (const double level : {0.01, 0.05, 0.25, 0.5}) {
    const double share = std::ranges::count_if(p_values, [&](double p) { return p <= level; }) / 3000.0;
    EXPECT_NEAR(share, level, 4 * std::sqrt(level * (1 - level) / 3000) + level / 10);
  }
}

TEST(TestUniform, HasUniformPValuesUnderTheNull) {
  for (const auto& [cells, hits] : {std::pair{10, 1000}, {100, 500}, {1000, 1000}, {5000, 200}})
    expect_uniform_p_values(cells, hits, test_uniform);
}

TEST(TestLaw, HasUniformPValuesUnderTheNull) {
  for (const int hits : {10, 100, 2000}) expect_uniform_p_values(QuantileBins::count, hits, test_law);
}

TEST(TestLaw, MatchesKolmogorovsSeries) {
  // The distance is 0.001, so the scaled statistic is 1.
  const KolmogorovSmirnovTest test = test_law(Cells{501'000, 499'000}).value();
  EXPECT_NEAR(test.distance, 0.001, 1e-12);
  EXPECT_NEAR(test.p, 2 * (std::exp(-2) - std::exp(-8) + std::exp(-18)), 3e-4);
  EXPECT_FALSE(test_law(Cells{0, 0}));
}

TEST(DurationLaw, MatchesTheorem8AndCorollary9) {
  for (const std::uint64_t nodes : {1, 2, 3, 10, 1000, 1'000'000}) {
    SCOPED_TRACE(nodes);
    const DurationLaw law(nodes);
    double mean = 0, variance = 0;
    for (std::uint64_t i = nodes; i >= 2; --i) {
      mean += 1.0 / i;
      variance += 1.0 / i / i;
    }
    EXPECT_NEAR(law.mean(), mean, 1e-10);
    EXPECT_NEAR(law.variance(), variance, 1e-10);
    for (const double time : {0.01, 1.0, mean + 0.1, 30.0})
      EXPECT_NEAR(law.cdf(time), duration_cdf(nodes, time), 1e-9);
    if (nodes == 1) continue;
    for (const double p : {1e-4, 0.5, 0.9999}) EXPECT_NEAR(duration_cdf(nodes, law.quantile(p)), p, 1e-9);
  }
}

TEST(QuantileBins, CutTheCdfIntoEqualParts) {
  for (const std::uint64_t nodes : {2, 3, 10, 1000, 10'000'000}) {
    const QuantileBins bins{DurationLaw(nodes)};
    for (double time = 0; time < 30; time += 0.00037) {
      const double middle = bins.of(time) + 0.5;
      ASSERT_NEAR(middle, duration_cdf(nodes, time) * QuantileBins::count, 0.5001) << nodes << " " << time;
    }
    EXPECT_EQ(bins.of(1e300), QuantileBins::count - 1);
  }
}

TEST(Histogram, RowsCountExactlyTheTimesInTheirRange) {
  std::mt19937_64 random(1);
  for (const auto& [least, spread] : {std::pair{0.0, 1.0}, {0.0, 1e-9}, {1e6, 1e5}, {1000.0, 1.0}}) {
    std::vector<double> times(10'000);
    Cells bins(OctaveBins::count);
    for (double& time : times) {
      time = least - spread * std::log(unit_uniform(random()));
      ++bins[OctaveBins::of(time)];
    }
    const auto rows = equal_rows(bins, 12);
    EXPECT_LE(rows.size(), 12);
    std::uint64_t shown = 0;
    for (const HistogramRow& row : rows) {
      EXPECT_EQ(row.count,
                std::ranges::count_if(times, [&](double t) { return row.from <= t && t < row.to; }));
      shown += row.count;
    }
    EXPECT_GE(shown, 9980);
  }
}

}  // namespace
}  // namespace elect
