#include "forces/meam/meam_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "forces/meam/pair_function.hpp"

namespace lockstep {

MeamModel::MeamModel(const std::vector<std::string>& names, MeamParameters parameters)
    : meam(std::move(parameters)), pair_functions(meam.pairs.size()) {
  elements = names;
  for (u32 a = 0; a < names.size(); ++a) {
    backgrounds.push_back(background_density(meam, a));
    if (!(backgrounds.back() > 1e-12 && backgrounds.back() < 1e12))
      throw InputError(
          fmt::format("the density of {} in its reference structure is out of range", names[a]));
    for (u32 b = 0; b <= a; ++b) {
      const std::vector<double>& values = pair_functions[meam.pair_index(a, b)] =
          pair_function(meam, b, a);
      const auto hole =
          std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
      if (hole == values.end()) continue;
      throw InputError(fmt::format(
          "with these parameters, the pair function of {} and {} has no value at r = {:.3g}",
          names[b], names[a], static_cast<double>(hole - values.begin()) * meam_table_step(meam)));
    }
  }
}

std::array<double, 2> MeamModel::ranges(u32 a, u32 b) const {
  double widest = 2;
  for (u32 bonded = 0; bonded < elements.size(); ++bonded)
    widest = std::max(widest, meam.screen(a, bonded, b).c_max);
  // This is the furthest that the ellipse C gets from an end of its bond.
  return {meam.rc * widest / (2 * std::sqrt(widest - 1)), 0};
}

}  // namespace lockstep
