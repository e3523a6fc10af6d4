#include "formats/topology/prmtop_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/text.hpp"

namespace lockstep {
namespace {

constexpr std::string_view used_sections =
    "POINTERS ATOM_NAME CHARGE ATOMIC_NUMBER MASS ATOM_TYPE_INDEX AMBER_ATOM_TYPE RESIDUE_LABEL "
    "RESIDUE_POINTER NUMBER_EXCLUDED_ATOMS EXCLUDED_ATOMS_LIST NONBONDED_PARM_INDEX "
    "LENNARD_JONES_ACOEF LENNARD_JONES_BCOEF HBOND_ACOEF HBOND_BCOEF BOND_FORCE_CONSTANT "
    "BOND_EQUIL_VALUE BONDS_INC_HYDROGEN BONDS_WITHOUT_HYDROGEN ANGLE_FORCE_CONSTANT "
    "ANGLE_EQUIL_VALUE ANGLES_INC_HYDROGEN ANGLES_WITHOUT_HYDROGEN DIHEDRAL_FORCE_CONSTANT "
    "DIHEDRAL_PERIODICITY DIHEDRAL_PHASE DIHEDRALS_INC_HYDROGEN DIHEDRALS_WITHOUT_HYDROGEN "
    "SCEE_SCALE_FACTOR SCNB_SCALE_FACTOR CMAP_COUNT CMAP_RESOLUTION CMAP_INDEX IPOL "
    "LENNARD_JONES_CCOEF";

/// A CHAMBER file has these too.
constexpr std::string_view chamber_sections =
    "CHARMM_UREY_BRADLEY_COUNT CHARMM_UREY_BRADLEY CHARMM_UREY_BRADLEY_FORCE_CONSTANT "
    "CHARMM_UREY_BRADLEY_EQUIL_VALUE CHARMM_NUM_IMPROPERS CHARMM_IMPROPERS CHARMM_NUM_IMPR_TYPES "
    "CHARMM_IMPROPER_FORCE_CONSTANT CHARMM_IMPROPER_PHASE LENNARD_JONES_14_ACOEF "
    "LENNARD_JONES_14_BCOEF CHARMM_CMAP_COUNT CHARMM_CMAP_RESOLUTION CHARMM_CMAP_INDEX";

// These have no part in the energy of an explicit solvent.
constexpr std::string_view notes_by_atom =
    "JOIN_ARRAY IROTAT RADII SCREEN ATOM_OCCUPANCY ATOM_BFACTOR ATOM_NUMBER";
constexpr std::string_view other_notes =
    "TITLE CTITLE FORCE_FIELD_TYPE SOLTY HBCUT TREE_CHAIN_CLASSIFICATION SOLVENT_POINTERS "
    "ATOMS_PER_MOLECULE BOX_DIMENSIONS RADIUS_SET RESIDUE_NUMBER RESIDUE_CHAINID RESIDUE_ICODE "
    "ATOM_ELEMENT ATOM_ALTLOC";

/// By how the names of their sections begin.
constexpr std::array<std::array<std::string_view, 2>, 7> missing_features = {
    {{"AMOEBA_", "the AMOEBA force field"},
     {"LENNARD_JONES_D", "the 12-6-4 model with a coefficient for each pair of atoms"},
     {"POLARIZABILITY", "polarisation"},
     {"LES_", "locally enhanced sampling"},
     {"PERT_", "a perturbed state"},
     {"TI_", "thermodynamic integration"},
     {"CAP_", "a cap of water"}}};

bool is_listed(std::string_view list, const std::string& name) {
  return std::ranges::count(split(list), name) > 0;
}

}  // namespace

void refuse_unknown_sections(const PrmtopSections& file) {
  for (const std::string& name : file.names()) {
    if (is_listed(used_sections, name) || name.starts_with("CMAP_PARAMETER_") ||
        is_listed(notes_by_atom, name) || is_listed(other_notes, name))
      continue;
    if (is_listed(chamber_sections, name) || name.starts_with("CHARMM_CMAP_PARAMETER_")) {
      if (file.has("CTITLE")) continue;
      throw file.fault(name, "belongs in a CHAMBER file, which begins with CTITLE and not TITLE");
    }
    for (const auto& [start, feature] : missing_features) {
      if (name.starts_with(start))
        throw file.fault(name, fmt::format("is not implemented. It is for {}", feature));
    }
    throw file.fault(name, "is not implemented");
  }
}

void check_pointers(const PrmtopSections& file, const std::vector<i64>& pointers) {
  using namespace prmtop_pointer;
  if (std::ranges::any_of(pointers, [](i64 count) { return count < 0; }))
    throw file.fault("POINTERS", "has a negative count");
  if (pointers[nparm] == 1 || pointers[ifpert] != 0 || pointers[ifcap] != 0)
    file.object("POINTERS",
                "asks for locally enhanced sampling (NPARM), a perturbed state (IFPERT) or a cap "
                "of water (IFCAP), which are not implemented");
  // Correction maps can come last, after sections that nothing else reads.
  const std::string& last = file.names().back();
  const auto atoms = static_cast<std::size_t>(pointers[natom]);
  const bool by_atom = is_listed(notes_by_atom, last) || last == "TREE_CHAIN_CLASSIFICATION";
  const bool before_box = is_listed("JOIN_ARRAY IROTAT SOLVENT_POINTERS ATOMS_PER_MOLECULE", last);
  if ((by_atom && file.size(last) < atoms) || (last == "BOX_DIMENSIONS" && file.size(last) < 4) ||
      (before_box && pointers[ifbox] != 0 && !file.has("BOX_DIMENSIONS")))
    file.object(last, "is where the file ends, too early: it is cut short");
}

}  // namespace lockstep
