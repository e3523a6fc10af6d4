#pragma once

#include "model/topology.hpp"

namespace lockstep {

/// What a GROMACS topology has for alchemy, besides its state A. Ids are those of the file.
struct StateB {
  struct Atom {
    u32 id = 0;
    u32 type = 0;
    double charge = 0;
    bool other_mass = false;
  };
  /// One line of [ molecules ].
  struct Molecules {
    std::string name;
    u32 first_id = 0, atoms_each = 0, copies = 0;
  };

  u32 file_atoms = 0;
  std::vector<Molecules> molecules;
  std::vector<Atom> atoms;  ///< Those that differ from state A.
  u32 types = 0;            ///< The species, and then the types that only state B has.
  std::vector<PairParameters> lennard_jones;  ///< By those types.
  std::vector<std::array<double, 6>> term_values;
  std::vector<Link> stretched;  ///< The bonds and constraints whose length differs.
};

}  // namespace lockstep
