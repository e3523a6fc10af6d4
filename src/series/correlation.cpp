#include "series/correlation.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>
#include <unsupported/Eigen/FFT>
#include <utility>

#include "core/integers.hpp"

namespace lockstep {
namespace {

void fourier_transform(const std::vector<std::complex<double>>& series,
                       std::vector<std::complex<double>>& spectrum) {
  thread_local Eigen::FFT<double> plans;
  plans.fwd(spectrum, series);
}

}  // namespace

Correlator::Correlator(std::size_t length, std::size_t stride)
    : length_(length),
      stride_(stride),
      pending_(std::bit_ceil(2 * length)),
      spectrum_(pending_.size()),
      power_(pending_.size()),
      squares_(length) {}

// Two series share a transform: the real part of its correlation is the sum of theirs.
void Correlator::add(std::span<const double> series) {
  if (stride_ > 1) {
    for (std::size_t origin = 0; origin < length_; origin += stride_) {
      for (std::size_t lag = 0; origin + lag < length_; ++lag) {
        const double change = series[origin + lag] - series[origin];
        squares_[lag] += change * change;
      }
    }
    return;
  }
  for (std::size_t time = 0; time < length_; ++time) {
    pending_[time] = {series[time], half_full_ ? pending_[time].real() : 0};
    squares_[time] += series[time] * series[time];
  }
  half_full_ = !half_full_;
  if (!half_full_) transform_pending();
}

void Correlator::transform_pending() {
  fourier_transform(pending_, spectrum_);
  for (std::size_t k = 0; k < power_.size(); ++k)
    power_[k] +=
        spectrum_[k].real() * spectrum_[k].real() + spectrum_[k].imag() * spectrum_[k].imag();
  half_full_ = false;
}

std::vector<double> Correlator::take_products() {
  if (half_full_) transform_pending();
  const std::vector<std::complex<double>> power(power_.begin(), power_.end());
  fourier_transform(power, spectrum_);
  std::vector<double> products(length_);
  for (std::size_t lag = 0; lag < length_; ++lag)
    products[lag] = spectrum_[lag].real() / static_cast<double>(power.size()) /
                    static_cast<double>(length_ - lag);
  std::ranges::fill(power_, 0);
  std::ranges::fill(squares_, 0);
  return products;
}

std::vector<double> Correlator::take_square_changes() {
  if (stride_ > 1) {
    for (std::size_t lag = 0; lag < length_; ++lag)
      squares_[lag] /= static_cast<double>(divide_up(length_ - lag, stride_));
    return std::exchange(squares_, std::vector<double>(length_));
  }
  const std::vector<double> squares = squares_;
  std::vector<double> changes = take_products();
  double sum = 2 * std::accumulate(squares.begin(), squares.end(), 0.0);
  changes[0] = 0;
  for (std::size_t lag = 1; lag < length_; ++lag) {
    sum -= squares[lag - 1] + squares[length_ - lag];
    changes[lag] = std::max(0.0, sum / static_cast<double>(length_ - lag) - 2 * changes[lag]);
  }
  return changes;
}

std::vector<double> autocorrelation(std::span<const double> series) {
  Correlator correlator(series.size());
  correlator.add(series);
  return correlator.take_products();
}

std::vector<double> cosine_spectrum(std::span<const double> correlation, double spacing) {
  const std::size_t last = correlation.size() - 1;
  std::vector<std::complex<double>> mirrored(2 * last);
  std::vector<std::complex<double>> transformed(2 * last);
  for (std::size_t lag = 0; lag < last; ++lag) {
    const double window =
        (1 + std::cos(std::numbers::pi * static_cast<double>(lag) / static_cast<double>(last))) / 2;
    mirrored[lag] = mirrored[(2 * last - lag) % (2 * last)] = window * correlation[lag];
  }
  fourier_transform(mirrored, transformed);
  std::vector<double> spectrum(correlation.size());
  for (std::size_t k = 0; k <= last; ++k) spectrum[k] = 2 * spacing * transformed[k].real();
  return spectrum;
}

void gather_angles(std::span<double> angles) {
  std::complex<double> sum;
  for (const double angle : angles) sum += std::polar(1.0, angle);
  for (double& angle : angles)
    angle -= 2 * std::numbers::pi * std::round((angle - std::arg(sum)) / (2 * std::numbers::pi));
}

// The initial monotone sequence of Geyer, Statist. Sci. 7, 473 (1992): sums of neighbouring lags
// count for as long as they are positive, and never rise.
CorrelatedMean correlated_mean(std::span<const double> series) {
  const double mean = mean_of(series);
  std::vector<double> centred(series.begin(), series.end());
  for (double& value : centred) value -= mean;
  const std::vector<double> products = autocorrelation(centred);
  const auto count = static_cast<double>(series.size());
  if (!(products[0] > 0)) return {{mean, count > 1 ? 0 : NAN}, 0, count};
  const auto at = [&](std::size_t lag) {
    return products[lag] / products[0] * (1 - static_cast<double>(lag) / count);
  };
  double inefficiency = -1;
  double pair = HUGE_VAL;
  for (std::size_t lag = 0; lag + 1 < series.size(); lag += 2) {
    pair = std::min(pair, at(lag) + at(lag + 1));
    if (pair <= 0) break;
    inefficiency += 2 * pair;
  }
  // The series' own mean hides one independent sample of the scatter.
  const double independent = count / std::max(inefficiency, 1.0);
  return {{mean, std::sqrt(products[0] / std::max(independent - 1, 1.0))},
          std::sqrt(products[0] * count / (count - 1)),
          independent};
}

}  // namespace lockstep
