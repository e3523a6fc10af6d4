#include "forces/bias/bias_potential.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/hash.hpp"
#include "forces/bias/host.hpp"

namespace lockstep {

u64 Metadynamics::points() const {
  u64 count = 1;
  for (const Axis& axis : axes) count *= axis.points;
  return count;
}

std::vector<ForceQuantity> BiasPotential::quantities() const {
  std::vector<ForceQuantity> all;
  for (const CollectiveVariable& variable : *variables)
    all.push_back({variable.name, VARIABLE_QUANTUM, true});
  if (work_quantum > 0) all.push_back({"bias_work", work_quantum, true, true});
  return all;
}

bool BiasPotential::ramped() const {
  return metadynamics || std::ranges::any_of(wells, &Well::moves);
}

double BiasPotential::energy_above(const Potential& other,
                                   std::span<const double> quantities) const {
  return well_energy(quantities) -
         dynamic_cast<const BiasPotential&>(other).well_energy(quantities);
}

double BiasPotential::well_energy(std::span<const double> values) const {
  double energy = 0;
  for (const Well& well : wells) {
    const double offset =
        (*variables)[well.variable].difference(values[well.variable], well.centre.from);
    const double excess = offset - std::clamp(offset, -well.below, well.above);
    energy += well.k.from / 2 * excess * excess;
  }
  return energy;
}

double BiasPotential::hill_energy(std::span<const i64> coefficients,
                                  std::span<const double> values) const {
  const auto spline = [](double x) {
    return (std::pow(2 - x, 3) - 4 * std::pow(std::max(1 - x, 0.0), 3)) / 6;
  };
  std::vector<std::pair<u64, double>> corners = {{0, 1}};
  u64 stride = 1;
  for (const Metadynamics::Axis& axis : metadynamics.value().axes) {
    const double place = (values[axis.variable] - axis.first) / axis.spacing;
    if (!(*variables)[axis.variable].periodic() && !(place >= 1 && place < axis.points - 2))
      return NAN;
    std::vector<std::pair<u64, double>> more;
    for (i64 point = static_cast<i64>(std::floor(place)) - 1, end = point + 4; point < end;
         ++point) {
      for (const auto& [index, weight] : corners)
        more.emplace_back(index + stride * (static_cast<u64>(point + axis.points) % axis.points),
                          weight * spline(std::abs(place - static_cast<double>(point))));
    }
    corners = std::move(more);
    stride *= axis.points;
  }
  double energy = 0;
  for (const auto& [index, weight] : corners)
    energy += weight * static_cast<double>(coefficients[index]);
  return energy;
}

std::string BiasPotential::structure() const {
  WordHash words;
  for (const CollectiveVariable& variable : *variables) {
    for (const CollectiveVariable::Point& point : variable.points) {
      for (const u32 id : point.ids) words.add(id);
      for (const double weight : point.weights) words.add(std::bit_cast<u64>(weight));
    }
  }
  std::string text = fmt::format("{:x} {} wells {}", words.result(), wells.size(), work_quantum);
  if (!metadynamics) return text;
  for (const Metadynamics::Axis& axis : metadynamics->axes)
    text += fmt::format(" {} {} {} {}", axis.variable, axis.sigma, axis.first, axis.points);
  return text + fmt::format(" every {}", metadynamics->every);
}

}  // namespace lockstep
