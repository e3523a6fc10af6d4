#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace lockstep {

/// A value and its standard error, which is NaN where it cannot be told.
struct Estimate {
  double value = 0;
  double error = NAN;

  /// "0.0351 ± 0.0004", with as many digits as the error warrants.
  std::string text() const;
};

double mean_of(std::span<const double> values);

/// The mean of independent samples, each of which is a mean of `weight` equal parts. Samples of
/// different classes may differ by nature, so only the scatter within a class counts as error.
class WeightedMean {
 public:
  void add(double value, double weight = 1, std::size_t of_class = 0);
  Estimate estimate() const;

 private:
  struct Sums {
    double samples = 0;
    double weight = 0;
    double mean = 0;
    double squares = 0;
  };
  std::vector<Sums> classes_;
};

/// The same for each point of a curve.
class MeanCurve {
 public:
  void add(std::span<const double> curve, double weight = 1, std::size_t of_class = 0);
  Estimate at(std::size_t index) const { return points_[index].estimate(); }
  std::vector<double> values() const;
  std::vector<double> errors() const;

 private:
  std::vector<WeightedMean> points_;
};

/// Consecutive parts of nearly equal length, at most `most` of them.
template <class Item>
std::vector<std::span<const Item>> blocks_of(const std::vector<Item>& items, std::size_t most) {
  const std::size_t count = std::min(most, items.size());
  std::vector<std::span<const Item>> blocks;
  for (std::size_t block = 0; block < count; ++block)
    blocks.emplace_back(items.data() + block * items.size() / count,
                        items.data() + (block + 1) * items.size() / count);
  return blocks;
}

/// How many blocks of time give the error of an average over frames.
constexpr std::size_t time_blocks = 10;

/// How many values to drop, of the first half, to leave the least squared error of the mean if they
/// were independent. This is the rule of White, Simulation 69, 323 (1997).
std::size_t transient_length(std::span<const double> values);

struct Line {
  double slope = 0;
  double intercept = 0;
};

/// By least squares.
Line fit_line(std::span<const double> x, std::span<const double> y);

/// By the trapezoid rule, from the first value to each.
std::vector<double> running_integral(std::span<const double> values, double spacing);

/// first, first + spacing, and so on.
std::vector<double> evenly_spaced(std::size_t count, double spacing, double first = 0);

}  // namespace lockstep
