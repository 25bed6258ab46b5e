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

TEST(TestUniform, MatchesTheExactLawOfFewHits) {
  // Of the 3^10 ways for 10 hits to fall, those with 9 or 10 in one cell collide more than 8, 2 and 0 do,
  // and 6 * 45 tie with it.
  const ChiSquareTest test = test_uniform(Cells{8, 2, 0}).value();
  EXPECT_NEAR(test.statistic, (64 + 4) * 3 / 10.0 - 10, 1e-12);
  EXPECT_GT(test.p, 0.6 * (3 + 60) / 59049);
  EXPECT_LT(test.p, 1.5 * (3 + 60 + 270) / 59049);
}

TEST(TestUniform, BoundsAPThatIsTooSmallToSimulate) {
  // Under a flat Dirichlet law, each of the C(25, 5) ways to count 20 hits in 6 cells is equally likely.
  EXPECT_NEAR(test_uniform(Cells{20, 0, 0, 0, 0, 0}).value().p / (53130 * std::pow(6, -20)), 1, 1e-9);
}

TEST(TestUniform, SeesThatEveryOtherCellIsNeverHit) {
  std::mt19937_64 random(1);
  // With the fewest hits, 10 collisions become 20, which a Poisson law detects 85 times in 100.
  for (const auto& [cells, hits, least] :
       {std::tuple{100, 100U, 19}, {1000, 142U, 12}, {10'000, 10'000U, 20}}) {
    int rejected = 0;
    for (int batch = 0; batch < 20; ++batch) {
      Cells counts(cells);
      for (std::size_t hit = 0; hit < hits; ++hit) ++counts[random() % (cells / 2) * 2];
      rejected += test_uniform(counts).value().p <= 0.05;
    }
    EXPECT_GE(rejected, least) << cells;
  }
}

TEST(TestUniform, DeclinesWithoutEnoughHitsOrCells) {
  for (const Cells& cells : {Cells{}, Cells{0, 0}, Cells{100}, Cells{4, 5}})
    EXPECT_FALSE(test_uniform(cells));
  // 142 hits make 10,011 pairs, and 141 only 9,870.
  EXPECT_EQ(hits_needed(1000, [](std::size_t) { return 1.0; }), 142);
  Cells counts(1000);
  counts[0] = 141;
  EXPECT_FALSE(test_uniform(counts));
  ++counts[0];
  EXPECT_LT(test_uniform(counts).value().p, 1e-100);
}

/// Checks that P(p <= level) is the level, within 4 standard errors and a tenth for the limit law.
void expect_uniform_p_values(const std::vector<double>& weights, std::size_t hits, int batches, auto test) {
  SCOPED_TRACE(testing::Message() << hits << " hits in " << weights.size() << " cells");
  std::mt19937_64 random(1);
  std::discrete_distribution<std::size_t> any_cell(weights.begin(), weights.end());
  std::vector<double> p_values(batches);
  for (double& p : p_values) {
    Cells counts(weights.size());
    for (std::size_t hit = 0; hit < hits; ++hit) ++counts[any_cell(random)];
    p = test(counts).value().p;
  }
  for (const double level : {0.01, 0.05, 0.25, 0.5, 0.75}) {
    const double below = std::ranges::count_if(p_values, [&](double p) { return p <= level; });
    EXPECT_NEAR(below / batches, level, 4 * std::sqrt(level * (1 - level) / batches) + level / 10);
  }
}

TEST(TestUniform, HasUniformPValuesUnderTheNull) {
  for (const auto& [cells, hits] :
       {std::pair{10, 1000}, {100, 500}, {20, 30}, {100, 46}, {500, 101}, {600, 1200}})
    expect_uniform_p_values(std::vector(cells, 1.0), hits, 1500, test_uniform);
}

TEST(TestShares, HasUniformPValuesWhenSomeCellsAreVeryLight) {
  const std::vector<double> weights{1000, 1e-9, 300, 2, 0, 1, 0.1, 50};
  for (const int hits : {60, 1000}) {
    expect_uniform_p_values(weights, hits, 1000, [&](const Cells& counts) {
      return test_shares(counts, [&](std::size_t cell) { return weights[cell]; });
    });
  }
}

TEST(TestLaw, HasUniformPValuesUnderTheNull) {
  for (const int hits : {10, 100, 2000})
    expect_uniform_p_values(std::vector(QuantileBins::count, 1.0), hits, 3000, test_law);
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
