#include <algorithm>

#include "forces/eam/eam_potential.hpp"
#include "forces/eam/interpolation.hpp"

namespace lockstep {
namespace reference {
namespace {

void add_terms(const Sum& sum, const EamPotential& entry) {
  const EamTables& tables = *entry.tables;
  for (std::size_t i = 0; i < sum.neighbors.size(); ++i) {
    const std::optional<u32> own = entry.elements[sum.species(i)];
    if (!own) continue;
    double density = 0;
    std::vector<std::pair<const Neighbor*, double>> slopes;
    for (const Neighbor& j : sum.neighbors[i]) {
      const std::optional<u32> other = entry.elements[sum.species(j.atom)];
      if (!other || j.distance >= tables.cutoff) continue;
      const Curve arriving =
          interpolated(tables.density(*other, *own), tables.distance_step, j.distance);
      density += arriving.value;
      slopes.emplace_back(&j, arriving.slope);
      const Curve product =
          interpolated(tables.pair_term(*own, *other), tables.distance_step, j.distance);
      sum.add_energy(i, product.value / j.distance / 2);
      sum.add_slope(i, j, (product.slope - product.value / j.distance) / j.distance / 2);
    }
    const Curve embedding = interpolated(tables.embedding[*own], tables.density_step, density);
    sum.add_energy(
        i, embedding.value + embedding.slope * std::max(density - tables.most_density, 0.0));
    for (const auto& [j, slope] : slopes) sum.add_slope(i, *j, embedding.slope * slope);
  }
}

}  // namespace
}  // namespace reference

void EamPotential::add_reference_terms(const reference::Sum& sum) const {
  reference::add_terms(sum, *this);
}

}  // namespace lockstep
