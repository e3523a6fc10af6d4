// What each potential's reference evaluation works with.
#pragma once

#include <cmath>

#include "model/observables.hpp"

namespace lockstep::reference {

inline void add_outer_product(Mat3& sum, Vec3 a, Vec3 b) {
  for (std::size_t row = 0; row < 3; ++row) sum[row] += a[row] * b;
}

/// A function and its derivative.
struct Curve {
  double value = 0;
  double slope = 0;
};

inline Curve inverse_power(double r, int n) { return {std::pow(r, -n), -n * std::pow(r, -n - 1)}; }

struct Neighbor {
  std::size_t atom;
  Vec3 offset;  ///< From the atom whose neighbour it is.
  double distance;
};

/// Takes the energies of atoms, and their gradients, for one entry.
struct Sum {
  const System& system;
  const std::vector<std::vector<Neighbor>>& neighbors;      ///< Within the longest cutoff.
  const std::vector<std::vector<Neighbor>>& all_neighbors;  ///< With the excluded ones.
  Evaluation& result;
  double& energy;
  const Partners& excluded;

  std::span<double> quantities;  ///< Those that the potential names.

  u32 species(std::size_t atom) const { return system.atoms[atom].species; }
  void add_energy(std::size_t atom, double value) const;
  /// Of the atom's energy, by the neighbour's position.
  void add_gradient(std::size_t atom, const Neighbor& neighbor, Vec3 gradient) const;
  void add_slope(std::size_t atom, const Neighbor& neighbor, double slope) const {
    add_gradient(atom, neighbor, slope / neighbor.distance * neighbor.offset);
  }
};

void add_walls(const Model& model, Evaluation& result);
/// Those of the first stage, as it begins.
void add_restraints(const Model& model, Evaluation& result);
/// The forces with which a stage pulls each atom.
std::vector<Vec3> external_forces(const System& system, const Stage& stage);

}  // namespace lockstep::reference
