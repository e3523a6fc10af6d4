// The parameters of the modified embedded-atom method, in eV and Å. Most have LAMMPS's names.
#pragma once

#include <string>
#include <vector>

#include "forces/meam/reference_structure.hpp"
#include "formats/potential_text.hpp"

namespace lockstep {

struct MeamParameters {
  struct Element {
    double atomic_number, mass;
    std::array<double, 4> beta;
    std::array<double, 3> t;  ///< For the degrees 1 to 3.
    double a, rho0;
    int ibar;
  };

  /// It is the same in either order. The first kind of site holds the earlier element.
  struct Pair {
    ReferenceStructure structure = *find_reference_structure("fcc");
    double ec = 0, alpha = 0, re = 0, delta = 0, attrac = 0, repuls = 0;
    double theta = 180, nn2 = 0, zbl = 1;
  };

  struct Screen {
    double c_min = 2, c_max = 2.8;
  };

  std::vector<Element> elements;
  std::vector<Pair> pairs;
  std::vector<Screen> screens;
  double rc = 4, delr = 0.1, gsmooth_factor = 99;
  double augt1 = 1, ialloy = 0, mixture_ref_t = 0, erose_form = 0, emb_lin_neg = 0, bkgd_dyn = 0;

  std::size_t pair_index(u32 a, u32 b) const {
    return std::min(a, b) * elements.size() + std::max(a, b);
  }
  const Pair& pair(u32 a, u32 b) const { return pairs[pair_index(a, b)]; }
  /// For a bond of a and b, with an atom of k near it.
  const Screen& screen(u32 a, u32 b, u32 k) const {
    return screens[pair_index(a, b) * elements.size() + k];
  }
};

/// Takes the first entry for each of the elements from a library, and then the settings of a
/// parameter file, which may be null. Throws InputError.
MeamParameters read_meam(const PotentialText& library, const std::vector<std::string>& elements,
                         const PotentialText* settings, Problems& problems);

}  // namespace lockstep
