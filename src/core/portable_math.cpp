#include "core/portable_math.hpp"

#include <cmath>
#include <numbers>

namespace lockstep::portable {
namespace {

// What the nearest doubles lack of ln 2 and of pi / 2.
constexpr double ln2_rest = 2.3190468138462996e-17;
constexpr double half_pi_rest = 6.123233995736766e-17;

/// sin(x + quarters * pi / 2).
double turned_sine(double x, double quarters) {
  const double whole = std::round(x / (std::numbers::pi / 2));
  const double rest = std::fma(-whole, std::numbers::pi / 2, x) - whole * half_pi_rest;
  const double quadrant = whole + quarters - 4 * std::floor((whole + quarters) / 4);
  const bool cosine = quadrant == 1 || quadrant == 3;
  double series = 1;
  for (int n = cosine ? 20 : 21; n > 1; n -= 2) series = 1 - series * rest * rest / (n * (n - 1));
  return (quadrant < 2 ? 1 : -1) * (cosine ? series : rest * series);
}

}  // namespace

double exp(double x) {
  if (!(std::abs(x) < 708)) return x > 0 ? HUGE_VAL : x < 0 ? 0 : x;
  const double twos = std::round(x / std::numbers::ln2);
  const double rest = std::fma(-twos, std::numbers::ln2, x) - twos * ln2_rest;
  double series = 1;
  for (int n = 14; n > 0; --n) series = 1 + series * rest / n;
  return std::ldexp(series, static_cast<int>(twos));
}

double log(double x) {
  if (!(x > 0 && x < HUGE_VAL)) return x == 0 ? -HUGE_VAL : x > 0 ? x : NAN;
  int twos = 0;
  std::frexp(x * (std::numbers::sqrt2 / 2), &twos);
  const double mantissa = std::ldexp(x, -twos);
  const double s = (mantissa - 1) / (mantissa + 1);
  double series = 0;  // atanh(s) / s
  for (int n = 23; n > 0; n -= 2) series = 1.0 / n + series * s * s;
  return twos * std::numbers::ln2 + 2 * s * series;
}

// Abramowitz and Stegun, 7.1.6 and 7.1.14.
double erfc(double x) {
  if (x < 0) return 2 - erfc(-x);
  const double gaussian = std::numbers::inv_sqrtpi * exp(-x * x);
  double sum = x;
  if (x < 1) {
    for (int n = 41; n > 1; n -= 2) sum = x + sum * 2 * x * x / n;
    return 1 - 2 * gaussian * sum;
  }
  for (int n = 220; n > 0; --n) sum = x + n / (2 * sum);
  return gaussian / sum;
}

double sin(double x) { return turned_sine(x, 0); }
double cos(double x) { return turned_sine(x, 1); }

double pow(double x, double y) {
  if (y != std::floor(y)) return exp(y * log(x));
  if (std::abs(y) > 64) return (x < 0 && std::fmod(y, 2) != 0 ? -1 : 1) * exp(y * log(std::abs(x)));
  return y < 0 ? 1 / power(x, static_cast<int>(-y)) : power(x, static_cast<int>(y));
}

double cube_root(double x) {
  int exponent = 0;
  std::frexp(x, &exponent);
  double root = std::ldexp(1.0, exponent / 3);  // within a factor of two
  for (int i = 0; i < 10; ++i) root -= std::fma(root * root, root, -x) / (3 * root * root);
  return root;
}

double one_minus_exp(double x) {
  if (x > 40) return 1;
  int halvings = 0;
  for (; x > 0.125; x /= 2) ++halvings;
  double result = 0;
  for (int n = 12; n > 0; --n) result = x / n * (1 - result);
  for (; halvings > 0; --halvings) result *= 2 - result;
  return result;
}

double power(double x, int n) {
  double result = 1;
  for (int i = 0; i < n; ++i) result *= x;
  return result;
}

float to_float(double x) { return std::abs(x) < 0x1p-100 ? 0.0f : static_cast<float>(x); }

}  // namespace lockstep::portable
