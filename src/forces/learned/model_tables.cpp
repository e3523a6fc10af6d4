#include "forces/learned/model_tables.hpp"

#include <algorithm>
#include <cmath>

#include "core/portable_math.hpp"

namespace lockstep {

void add_row(std::vector<kernel::Cubic>& table, std::span<const double> numbers) {
  const auto at = [numbers](std::size_t n) {
    return n < numbers.size() ? portable::to_float(numbers[n]) : 0;
  };
  for (std::size_t n = 0; n < numbers.size(); n += 4)
    table.push_back({at(n), at(n + 1), at(n + 2), at(n + 3)});
}

void add_piece(std::vector<kernel::Cubic>& table, const std::array<double, 4>& piece,
               double factor) {
  std::array<double, 4> scaled = piece;
  for (double& coefficient : scaled) coefficient = std::clamp(factor * coefficient, -1e30, 1e30);
  add_row(table, scaled);
}

std::vector<double> harmonic_norms(u32 highest) {
  const auto product = [](int from, int step) {
    double result = 1;
    for (; from > 1; from -= step) result *= from;
    return result;
  };
  std::vector<double> norms;
  for (int l = 0; l <= static_cast<int>(highest); ++l) {
    for (int m = 0; m <= l; ++m) {
      const double norm =
          product(2 * m - 1, 2) * std::sqrt((2 * l + 1) / product(l - m, 1) / product(l + m, 1));
      norms.insert(norms.end(), m > 0 ? 2 : 1, norm);
    }
  }
  return norms;
}

u32 block_for(u32 functions, u32 most) {
  return divide_up(functions, divide_up(functions, std::max(most, 1u)));
}

}  // namespace lockstep
