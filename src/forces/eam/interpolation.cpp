#include "forces/eam/interpolation.hpp"

#include <algorithm>
#include <cmath>

#include "forces/pair/pair_table.hpp"

namespace lockstep {

std::vector<Polynomial> pieces_of(const std::vector<double>& f) {
  const std::size_t last = f.size() - 1;
  const auto slope = [&](std::size_t i) {
    if (i == 0 || i == last) return i == 0 ? f[1] - f[0] : f[last] - f[last - 1];
    if (i == 1 || i == last - 1) return (f[i + 1] - f[i - 1]) / 2;
    return (8 * (f[i + 1] - f[i - 1]) - (f[i + 2] - f[i - 2])) / 12;
  };
  std::vector<Polynomial> pieces;
  for (std::size_t i = 0; i < last; ++i) {
    const double rise = f[i + 1] - f[i];
    const double c2 = (slope(i + 1) - slope(i)) / 2;
    const double c3 = slope(i) + slope(i + 1) - 2 * rise;
    pieces.push_back({(f[i] + f[i + 1]) / 2 - c2 / 4, rise - c3 / 4, c2, c3});
  }
  pieces.push_back(continued(pieces.back()));
  return pieces;
}

namespace reference {
namespace {

/// By the highest order of central differences, up to the fourth, that there are points for.
double slope_at(const std::vector<double>& f, std::size_t i) {
  const std::size_t room = std::min(i, f.size() - 1 - i);
  if (room >= 2) return (f[i - 2] - 8 * f[i - 1] + 8 * f[i + 1] - f[i + 2]) / 12;
  if (room == 1) return (f[i + 1] - f[i - 1]) / 2;
  return i == 0 ? f[1] - f[0] : f[i] - f[i - 1];
}

}  // namespace

Curve interpolated(const std::vector<double>& f, double step, double x) {
  const double left = std::clamp(std::floor(x / step), 0.0, static_cast<double>(f.size() - 2));
  const auto i = static_cast<std::size_t>(left);
  const double t = std::min(x / step - left, 1.0);
  const double s = 1 - t;
  const double a = slope_at(f, i);
  const double b = slope_at(f, i + 1);
  return {(1 + 2 * t) * s * s * f[i] + (1 + 2 * s) * t * t * f[i + 1] + t * s * (s * a - t * b),
          (6 * t * s * (f[i + 1] - f[i]) + s * (1 - 3 * t) * a + t * (1 - 3 * s) * b) / step};
}

Variable interpolated(const std::vector<double>& f, double step, const Variable& x) {
  const Curve curve = interpolated(f, step, x.value);
  return Tape::derived(curve.value, x, curve.slope);
}

}  // namespace reference
}  // namespace lockstep
