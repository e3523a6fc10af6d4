#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "plot/axis.hpp"
#include "series/correlation.hpp"
#include "support/inputs.hpp"

namespace lockstep::testing::statistics_test {
namespace {

TEST(Correlator, GivesTheSumsOverAllOrigins) {
  for_random_seeds(30, [](Random& random) {
    const std::size_t length = 1 + random() % 70;
    std::vector all(1 + random() % 4, std::vector<double>(length));
    for (std::vector<double>& series : all)
      std::ranges::generate(series, [&] { return uniform(random, -1, 3); });
    Correlator correlator(length);
    for (const std::vector<double>& series : all) correlator.add(series);
    const std::vector<double> products = correlator.take_products();
    for (const std::vector<double>& series : all) correlator.add(series);
    const std::vector<double> changes = correlator.take_square_changes();
    for (std::size_t lag = 0; lag < length; ++lag) {
      double product = 0;
      double change = 0;
      for (const std::vector<double>& series : all) {
        for (std::size_t origin = 0; origin + lag < length; ++origin) {
          product += series[origin] * series[origin + lag] / static_cast<double>(length - lag);
          change += std::pow(series[origin + lag] - series[origin], 2) /
                    static_cast<double>(length - lag);
        }
      }
      RC_ASSERT(std::abs(products[lag] - product) < 1e-10);
      RC_ASSERT(std::abs(changes[lag] - change) < 1e-10);
    }
  });
}

// For x' = a x + noise, (1 + a) / (1 - a) samples are worth one.
TEST(CorrelatedMean, HasAnErrorThatMatchesTheScatterOfMeans) {
  Random random(1);
  for (const double memory : {0.0, 0.9}) {
    WeightedMean squared_deviations, inefficiency;
    for (int trial = 0; trial < 400; ++trial) {
      std::vector<double> series(4000);
      double x = 0;
      for (double& value : series) value = 7 + (x = memory * x + uniform(random, -1, 1));
      const CorrelatedMean found = correlated_mean(series);
      squared_deviations.add(std::pow((found.mean.value - 7) / found.mean.error, 2));
      inefficiency.add(4000 / found.independent);
    }
    EXPECT_NEAR(squared_deviations.estimate().value, 1, 0.2);
    EXPECT_NEAR(inefficiency.estimate().value * (1 - memory) / (1 + memory), 1, 0.07);
  }
}

TEST(WeightedMean, DoesNotTakeTheDifferenceBetweenClassesForError) {
  WeightedMean mean;
  for (const double value : {1, 3}) mean.add(value, 3, 0);
  for (const double value : {100, 100}) mean.add(value, 1, 1);
  EXPECT_DOUBLE_EQ(mean.estimate().value, 26.5);
  EXPECT_DOUBLE_EQ(mean.estimate().error, 0.75);
}

TEST(Estimate, ShowsTheDigitsThatItsErrorWarrants) {
  EXPECT_EQ((Estimate{0.035123, 0.00042}.text()), "0.03512 ± 0.00042");
  EXPECT_EQ((Estimate{-181343.2, 12.3}.text()), "-181343 ± 12");
  EXPECT_EQ((Estimate{2.31e-5, 4e-7}.text()), "(2.310 ± 0.040)e-5");
  EXPECT_EQ(Estimate{1.5}.text(), "1.5");
}

TEST(Axis, HasAFewDistinctLabelsForAnyRange) {
  for_random_seeds(300, [](Random& random) {
    const double low = std::pow(10, uniform(random, -12, 12));
    const double high = low * (1 + std::pow(10, uniform(random, -16, 8)));
    const Axis axis =
        random() % 3 == 0 ? Axis(-high, -low, false, 5) : Axis(low, high, random() % 2 == 0, 5);
    std::vector<std::string> labels;
    for (const Tick& tick : axis.ticks()) {
      RC_ASSERT(std::abs(axis.place(tick.value) - 0.5) < 0.501);
      if (!tick.label.empty()) labels.push_back(tick.label);
    }
    RC_ASSERT(labels.size() >= 2 && labels.size() <= 9);
    RC_ASSERT(std::ranges::adjacent_find(labels) == labels.end());
  });
}

}  // namespace
}  // namespace lockstep::testing::statistics_test
