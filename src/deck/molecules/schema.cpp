#include "deck/schema_parts.hpp"
#include "model/build/builders.hpp"
#include "model/system.hpp"
#include "schema/rules.hpp"

namespace lockstep {
namespace {

using namespace rules;

constexpr u64 most_molecules = most_atoms / 8;

Rule water() {
  return table({{"model", choice(water_models()), "The rigid molecule", required},
                {"molecules", integer(1, most_molecules), "How many", required},
                {"salt", integer(0, most_molecules),
                 "Adds so many pairs of Joung and Cheatham's Na⁺ and Cl⁻", "0"},
                {"density", positive(Dimension::density, 1e-6, 2), "Of the cube", "1 g/cm3"}});
}

Rule chains() {
  return table({{"count", integer(1, most_atoms), "How many chains", required},
                {"beads", integer(2, 1e6), "In each chain", required},
                {"density", positive(Dimension::none, 1e-9, 1e3), "Beads per volume", required},
                {"bond_length", length(), "Each step of the walk", required},
                {"species", text(), "Of all beads", "\"1\""}});
}

}  // namespace

std::vector<Key> molecule_keys() {
  const Rule names = either(text(), list(text(), 0, 1000));
  return {
      {"topology", text(),
       "An Amber or CHAMBER `prmtop`, a GROMACS `top`, a CHARMM `psf`, OpenMM's System as XML, or "
       "a LAMMPS data file. It gives species, masses and charges. A data file that is `file` needs "
       "none"},
      {"parameters", names,
       "For a `psf`: CHARMM's `prm`, `str` and `rtf` files. Later ones override earlier ones"},
      {"include", names,
       "Folders for GROMACS's `#include`. After the including file's own and these come "
       "`GMXLIB` and `GMXDATA`"},
      {"defines", names, "Names to define, such as `POSRES` or `FC=500`"},
      {"reference",
       table({{"file", text(), "A structure with the same atoms, in any format of `system.file`",
               required},
              {"frame", integer(0, 1e12), "Which frame of the file, from 0. Default: the last"}}),
       "The reference positions of all position restraints. A run that starts from this run's "
       "checkpoint keeps them"},
      {"charges", either(dictionary(positive(Dimension::none, -1e4, 1e4)), choice({"none"})),
       "By species, in e. They override a file's, and `none` drops them all"},
      {"hydrogen_mass", positive(Dimension::mass, 1, 6),
       "Gives each hydrogen this mass, at the cost of its heavy atom. Water stays as it is"},
      {"water", water(), "Builds a cube of water"},
      {"chains", chains(), "Builds a cube of random walks"}};
}

}  // namespace lockstep
