#include "model/spline.hpp"

#include <algorithm>

namespace lockstep {

// Equal curvatures on both sides of each point make a tridiagonal system for the slopes.
Spline::Spline(std::vector<double> x, std::vector<double> y, double first_slope, double last_slope)
    : x_(std::move(x)), y_(std::move(y)), slopes_(x_.size()) {
  std::vector<double> upper(x_.size());
  slopes_.front() = first_slope;
  slopes_.back() = last_slope;
  for (std::size_t i = 1; i + 1 < x_.size(); ++i) {
    const double before = x_[i] - x_[i - 1];
    const double after = x_[i + 1] - x_[i];
    const double known =
        3 * (after * (y_[i] - y_[i - 1]) / before + before * (y_[i + 1] - y_[i]) / after);
    const double pivot = 2 * (before + after) - after * upper[i - 1];
    upper[i] = before / pivot;
    slopes_[i] = (known - after * slopes_[i - 1]) / pivot;
  }
  for (std::size_t i = x_.size() - 2; i > 0; --i) slopes_[i] -= upper[i] * slopes_[i + 1];
}

double Spline::operator()(double x) const {
  const auto i =
      static_cast<std::size_t>(std::upper_bound(x_.begin() + 1, x_.end() - 1, x) - x_.begin()) - 1;
  const double width = x_[i + 1] - x_[i];
  const double t = (x - x_[i]) / width;
  const double rise = y_[i + 1] - y_[i];
  const double bulge = (1 - t) * (width * slopes_[i] - rise) + t * (rise - width * slopes_[i + 1]);
  return y_[i] + t * (rise + (1 - t) * bulge);
}

}  // namespace lockstep
