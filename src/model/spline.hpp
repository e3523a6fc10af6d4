#pragma once

#include <vector>

namespace lockstep {

/// The cubic spline through some points, with given slopes at its two ends.
class Spline {
 public:
  /// At least two points, in ascending order of x.
  Spline(std::vector<double> x, std::vector<double> y, double first_slope, double last_slope);

  /// Beyond the ends, the outer pieces go on.
  double operator()(double x) const;

  double first() const { return x_.front(); }
  double last() const { return x_.back(); }

 private:
  std::vector<double> x_, y_, slopes_;
};

}  // namespace lockstep
