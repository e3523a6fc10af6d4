// Time correlations over all origins, by FFT.
#pragma once

#include <complex>
#include <span>
#include <vector>

#include "series/statistics.hpp"

namespace lockstep {

/// Adds up the autocorrelations of many series of one length. Their power spectra add, so each
/// costs half a transform, and one more gives the total.
class Correlator {
 public:
  /// Only every `stride`-th sample is an origin. One over 1 serves only for square changes.
  explicit Correlator(std::size_t length, std::size_t stride = 1);

  void add(std::span<const double> series);
  // These give sums over the series of means over all origins, for each lag, and start afresh.
  /// x(t) x(t + lag)
  std::vector<double> take_products();
  /// (x(t + lag) - x(t))^2
  std::vector<double> take_square_changes();

 private:
  void transform_pending();

  std::size_t length_, stride_;
  std::vector<std::complex<double>> pending_;  ///< Padded, so that no lag wraps around.
  std::vector<std::complex<double>> spectrum_;
  std::vector<double> power_;
  std::vector<double> squares_;  ///< Of the samples or, with a stride, of the changes.
  bool half_full_ = false;
};

std::vector<double> autocorrelation(std::span<const double> series);

/// Twice the integral of c(t) cos(2 pi f t) from -T to T, at the frequencies k / 2T, under a Hann
/// window. Its integral over f is c(0).
std::vector<double> cosine_spectrum(std::span<const double> correlation, double spacing);

struct CorrelatedMean {
  Estimate mean;
  double deviation = 0;    ///< Of one sample.
  double independent = 0;  ///< How many independent samples the series is worth.
};

/// Shifts angles by whole turns to within π of their mean direction, so that they can be averaged.
void gather_angles(std::span<double> angles);

/// Of a series whose neighbours may be alike.
CorrelatedMean correlated_mean(std::span<const double> series);

}  // namespace lockstep
