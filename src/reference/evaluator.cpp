#include "reference/evaluator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/nearest_image.hpp"
#include "lockstep/errors.hpp"
#include "model/constraints.hpp"
#include "reference/terms.hpp"

namespace lockstep::reference {
namespace {

std::vector<std::vector<Neighbor>> neighbors_within(const System& system, double reach) {
  std::vector<std::vector<Neighbor>> neighbors(system.atoms.size());
  const bool skewed = 2 * reach > system.box.smallest_width();
  for (std::size_t i = 0; i < neighbors.size(); ++i) {
    for (std::size_t j = i + 1; j < neighbors.size(); ++j) {
      Vec3 offset = system.box.separation(system.atoms[j].position, system.atoms[i].position);
      if (skewed) offset = nearest_image(system.box, offset);
      if (dot(offset, offset) >= reach * reach) continue;
      neighbors[i].push_back({j, offset, norm(offset)});
      neighbors[j].push_back({i, -1.0 * offset, norm(offset)});
    }
  }
  return neighbors;
}

}  // namespace

void Sum::add_energy(std::size_t atom, double value) const {
  energy += value;
  result.atoms.energies[atom] += value;
}

void Sum::add_gradient(std::size_t atom, const Neighbor& neighbor, Vec3 gradient) const {
  if (!std::isfinite(norm(gradient))) {
    throw InstabilityError(
        fmt::format("atoms {} and {} are at the same place", atom + 1, neighbor.atom + 1));
  }
  result.atoms.forces[atom] += gradient;
  result.atoms.forces[neighbor.atom] += -1.0 * gradient;
  add_outer_product(result.totals.virial, neighbor.offset, -1.0 * gradient);
}

Evaluation evaluate(const Model& model) {
  const System& system = model.system;
  const auto all_neighbors =
      neighbors_within(system, model.force_field.in_stage(0).longest_cutoff());
  const Partners excluded(system.molecules().exclusions, system.atoms.size());
  auto neighbors = all_neighbors;
  for (std::size_t i = 0; i < neighbors.size(); ++i) {
    std::erase_if(neighbors[i], [&](const Neighbor& j) {
      return std::ranges::binary_search(excluded[i], j.atom);
    });
  }
  Evaluation result;
  result.atoms = {std::vector<Vec3>(neighbors.size()), std::vector<double>(neighbors.size())};
  for (const Atom& atom : system.atoms) {
    const Vec3 velocity = system.velocity_of(atom);
    add_outer_product(result.totals.kinetic, model.units.energy_per_mv2 * atom.mass * velocity,
                      velocity);
  }
  Totals& totals = result.totals;
  for (const ForceEntry& entry : model.force_field.entries) {
    std::vector<double> quantities(entry.potential->quantities().size());
    const Sum sum = {system,   neighbors, all_neighbors, result, totals.energies.emplace_back(),
                     excluded, quantities};
    if (entry.acts_in(0)) entry.potential->add_reference_terms(sum);
    totals.quantities.insert(totals.quantities.end(), quantities.begin(), quantities.end());
  }
  add_walls(model, result);
  add_restraints(model, result);
  const Mat3 of_sites = pass_on_site_forces(system, result.atoms.forces);
  for (std::size_t row = 0; row < 3; ++row) totals.virial[row] += of_sites[row];
  return result;
}

}  // namespace lockstep::reference
