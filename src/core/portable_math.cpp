#include "core/portable_math.hpp"

#include <cmath>

namespace lockstep::portable {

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
