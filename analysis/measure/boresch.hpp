// Boresch, Tettinger, Leitgeb and Karplus, J. Phys. Chem. B 107, 9535 (2003).
#pragma once

#include <optional>

#include "model/bonded_term.hpp"

namespace lockstep {

/// The free energy of freeing a decoupled ligand from its restraint, into 1 mol/L.
struct BoreschRelease {
  double stiff;  ///< By the closed form, which holds for stiff springs.
  double exact;  ///< By integrating each coordinate.
};

/// Takes both states of the terms that change, with lengths in angstroms. Returns nothing unless
/// state B adds just one distance, two angles and three dihedrals.
std::optional<BoreschRelease> boresch_release(const std::vector<std::array<BondedTerm, 2>>& terms,
                                              double thermal_energy);

}  // namespace lockstep
