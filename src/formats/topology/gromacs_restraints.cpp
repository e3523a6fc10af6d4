// The restraints of a GROMACS molecule. Values are converted from nanometres, degrees and kJ/mol.
#include <cmath>

#include "formats/topology/gromacs_molecule.hpp"

namespace lockstep {

void GromacsMolecule::add_restraint(const Entry& entry) {
  if (entry.function > 2) entry.refuse();
  const auto v = values_of(entry, "", 3)[0];
  const double scale = force_field_.energy / 100;
  if (entry.function == 1) {
    topology.terms.push_back({Kind::restraint,
                              Family::restraint,
                              entry.ids,
                              {scale * v[0], scale * v[1], scale * v[2]}});
    return;
  }
  // The shapes are a sphere, a cylinder along z, layers across x, y and z, and cylinders along
  // them.
  constexpr std::array<double, 8> axes_of_shape = {7, 3, 1, 2, 4, 6, 5, 3};
  const double axes = axes_of_shape[entry.line.whole(2, 1, axes_of_shape.size()) - 1];
  topology.terms.push_back({Kind::flat_bottom,
                            Family::restraint,
                            entry.ids,
                            {scale * v[2], 10 * std::abs(v[1]), axes, v[1] < 0 ? 1.0 : 0.0}});
}

void GromacsMolecule::add_dihedral_restraint(const Entry& entry) {
  if (entry.function != 1) entry.refuse();
  const auto v = values_of(entry, "", 3)[0];
  if (v[1] < 0) throw entry.line.fault("the width of a dihedral restraint cannot be negative");
  topology.terms.push_back(
      {Kind::dihedral_restraint,
       Family::restraint,
       entry.ids,
       {force_field_.energy * v[2], degree * std::remainder(v[0], 360), degree * v[1]}});
}

}  // namespace lockstep
