#include "measure/boresch.hpp"

#include <cmath>
#include <map>

namespace lockstep {

std::optional<BoreschRelease> boresch_release(const std::vector<std::array<BondedTerm, 2>>& terms,
                                              double thermal_energy) {
  using Kind = BondedTerm::Kind;
  using std::numbers::pi;
  constexpr double standard_volume = 1e27 / 6.02214076e23;
  constexpr int panels = 4000;
  std::map<Kind, int> counts;
  double stiff = 1, exact = 1;
  for (const auto& [off, on] : terms) {
    if (off.values[0] != 0 || !(on.values[0] > 0)) return std::nullopt;
    ++counts[on.kind];
    const double rest = on.values[1], width = std::sqrt(thermal_energy / (2 * on.values[0]));
    const bool bond = on.kind == Kind::harmonic_bond, angle = on.kind == Kind::harmonic_angle;
    const auto jacobian = [&](double x) { return bond ? x * x : angle ? std::sin(x) : 1; };
    const double low = std::max(rest - 10 * width, bond || angle ? 0 : rest - pi);
    const double high = std::min(rest + 10 * width, bond ? HUGE_VAL : angle ? pi : rest + pi);
    double integral = 0;
    for (int panel = 0; panel < panels; ++panel) {
      const double x = low + (high - low) * (panel + 0.5) / panels;
      integral +=
          jacobian(x) * std::exp(-std::pow((x - rest) / width, 2) / 2) * (high - low) / panels;
    }
    exact *= integral;
    stiff *= jacobian(rest) * std::sqrt(2 * pi) * width;
  }
  if (counts != std::map<Kind, int>{{Kind::harmonic_bond, 1},
                                    {Kind::harmonic_angle, 2},
                                    {Kind::harmonic_improper, 3}})
    return std::nullopt;
  const double free = 8 * pi * pi * standard_volume;
  return BoreschRelease{thermal_energy * std::log(stiff / free),
                        thermal_energy * std::log(exact / free)};
}

}  // namespace lockstep
