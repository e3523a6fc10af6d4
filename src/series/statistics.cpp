#include "series/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lockstep {

std::string Estimate::text() const {
  if (std::isnan(value)) return "nan";
  if (!(error > 1e-12 * std::abs(value) && std::isfinite(error) && std::isfinite(value)))
    return fmt::format("{:.6g}", value);
  const auto decade = [](double number) {
    return static_cast<int>(std::floor(std::log10(number)));
  };
  const int top = decade(std::max(std::abs(value), error));
  const int exponent = top < -3 || top > 7 ? top : 0;
  const int decimals = std::clamp(1 - decade(error) + exponent, 0, 12);
  const double unit = std::pow(10, exponent);
  const std::string text =
      fmt::format("{:.{}f} ± {:.{}f}", value / unit, decimals, error / unit, decimals);
  return exponent == 0 ? text : fmt::format("({})e{}", text, exponent);
}

// The first value is taken out, so that the mean of a constant is exact.
double mean_of(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += value - values.front();
  return values.front() + sum / static_cast<double>(values.size());
}

void WeightedMean::add(double value, double weight, std::size_t of_class) {
  if (!(weight > 0)) return;
  if (of_class >= classes_.size()) classes_.resize(of_class + 1);
  Sums& sums = classes_[of_class];
  const double before = sums.mean;
  ++sums.samples;
  sums.weight += weight;
  sums.mean += (value - before) * (weight / sums.weight);
  sums.squares += weight * (value - before) * (value - sums.mean);
}

Estimate WeightedMean::estimate() const {
  double weight = 0;
  double sum = 0;
  double variance = 0;
  bool scattered = false;
  for (const Sums& sums : classes_) {
    weight += sums.weight;
    sum += sums.weight * sums.mean;
    if (sums.samples < 2) continue;
    variance += sums.weight * std::max(sums.squares, 0.0) / (sums.samples - 1);
    scattered = true;
  }
  return {weight > 0 ? sum / weight : NAN, scattered ? std::sqrt(variance) / weight : NAN};
}

void MeanCurve::add(std::span<const double> curve, double weight, std::size_t of_class) {
  points_.resize(curve.size());
  for (std::size_t index = 0; index < curve.size(); ++index)
    points_[index].add(curve[index], weight, of_class);
}

std::vector<double> MeanCurve::values() const {
  std::vector<double> values(points_.size());
  for (std::size_t index = 0; index < values.size(); ++index) values[index] = at(index).value;
  return values;
}

std::vector<double> MeanCurve::errors() const {
  std::vector<double> errors(points_.size());
  for (std::size_t index = 0; index < errors.size(); ++index) errors[index] = at(index).error;
  return errors;
}

std::size_t transient_length(std::span<const double> values) {
  double sum = 0;
  double squares = 0;
  double least = HUGE_VAL;
  std::size_t best = 0;
  for (std::size_t first = values.size(); first-- > 0;) {
    const double value = values[first] - values.back();
    const auto count = static_cast<double>(values.size() - first);
    sum += value;
    squares += value * value;
    const double error = (squares - sum * sum / count) / (count * count);
    if (first > (values.size() - 1) / 2 || error > least) continue;
    least = error;
    best = first;
  }
  return best;
}

Line fit_line(std::span<const double> x, std::span<const double> y) {
  const double mean_x = mean_of(x);
  const double mean_y = mean_of(y);
  double xx = 0;
  double xy = 0;
  for (std::size_t index = 0; index < x.size(); ++index) {
    xx += (x[index] - mean_x) * (x[index] - mean_x);
    xy += (x[index] - mean_x) * (y[index] - mean_y);
  }
  return {xy / xx, mean_y - xy / xx * mean_x};
}

std::vector<double> running_integral(std::span<const double> values, double spacing) {
  std::vector<double> integral(values.size());
  for (std::size_t index = 1; index < values.size(); ++index)
    integral[index] = integral[index - 1] + spacing * (values[index - 1] + values[index]) / 2;
  return integral;
}

std::vector<double> evenly_spaced(std::size_t count, double spacing, double first) {
  std::vector<double> values(count);
  for (std::size_t index = 0; index < count; ++index)
    values[index] = first + spacing * static_cast<double>(index);
  return values;
}

}  // namespace lockstep
