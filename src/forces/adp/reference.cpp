// ADP in double precision, with a Cartesian vector and tensor in the place of harmonics.
#include "forces/adp/adp_model.hpp"
#include "forces/eam/interpolation.hpp"

namespace lockstep {

reference::Variable AdpModel::reference_energy(
    u32 element, std::span<const reference::TapedNeighbor> neighbors) const {
  using namespace reference;
  Variable energy, density;
  std::array<Variable, 3> mu;
  std::array<Variable, 9> lambda;
  for (const TapedNeighbor& j : neighbors) {
    const Variable& r = j.distance;
    const auto at_r = [&](const EamTables::Values& f) {
      return interpolated(f, tables.distance_step, r);
    };
    const std::size_t pair = element * elements.size() + j.element;
    energy += at_r(tables.pair_terms[pair]) / r / 2;
    density += at_r(tables.density(j.element, element));
    const Variable u = at_r(tables.dipoles[pair]), w = at_r(tables.quadrupoles[pair]);
    for (std::size_t a = 0; a < mu.size(); ++a) mu[a] += u * r * j.unit[a];
    for (std::size_t a = 0; a < lambda.size(); ++a)
      lambda[a] += w * r * r * j.unit[a / 3] * j.unit[a % 3];
  }
  for (const Variable& component : mu) energy += component * component / 2;
  for (const Variable& component : lambda) energy += component * component / 2;
  const Curve embedding =
      interpolated(tables.embedding[element], tables.density_step, density.value);
  const double excess = std::max(density.value - tables.most_density, 0.0);
  return energy - pow(lambda[0] + lambda[4] + lambda[8], 2) / 6 +
         Tape::derived(embedding.value + embedding.slope * excess, density, embedding.slope);
}

}  // namespace lockstep
