#pragma once

#include "measure/category.hpp"
#include "measure/site_lattice.hpp"
#include "source/atom_choice.hpp"
#include "source/placement.hpp"

namespace lockstep {

/// Exports hold these numbers.
enum class Defect : unsigned char { lattice, interstitial, antisite, vacancy };

inline constexpr std::array<Category, 4> defect_kinds = {
    {{"lattice", "lattice", Color::of(0xd4d4d4)},
     {"interstitial", "interstitials", Color::of(0xe8552b)},
     {"antisite", "antisites", Color::of(0xf2c230)},
     {"vacancy", "vacancies", Color::of(0x2f7fd6)}}};

struct Vacancy {
  Vec3 position;
  std::string species;  ///< The reference has an atom of this species on the site.
};

struct PointDefects {
  /// Of the atoms that share a site, all but the nearest are interstitials.
  std::vector<Defect> of_atom;
  std::vector<u32> occupancy;  ///< So many atoms are on each atom's site.
  std::vector<Vacancy> vacancies;
};

/// Throws InputError for a reference that neither a fit nor a search for defects would use.
void require_use_of_reference(const FitChoice& choice, bool finds_defects);

/// Finds point defects by giving each atom to the nearest site of a reference crystal.
class WignerSeitz {
 public:
  /// The reference is the file's first frame, unless `reference` names another. Vacancies are
  /// listed only for the sites that `sites` chooses. The trajectory must outlive this. Throws
  /// InputError.
  WignerSeitz(const Trajectory& trajectory, const FitChoice& reference, const AtomChoice& sites);

  /// Throws InputError if the frame is not the crystal of the reference.
  PointDefects defects_of(u64 index, const Snapshot& frame) const;

 private:
  void take_sites(const Trajectory& source, u64 frame, const Cell& cell, const AtomChoice& choice);
  void take_other_input(const FitChoice& reference, const AtomChoice& choice);

  const Trajectory& trajectory_;
  std::optional<SiteLattice> lattice_;
  std::vector<u32> chosen_sites_;
  std::vector<std::string> species_;
  std::vector<u32> species_of_site_;
  /// This has the trajectory's index for each species of the sites, if there can be antisites.
  std::vector<u32> own_species_;
  // Each frame is led back to this frame of the trajectory, and from there to the sites.
  u64 anchor_ = 0;
  AffineMap anchor_map_;
  std::vector<Vec3> origins_;  ///< These are that frame's atoms among the sites.
  mutable bool warned_ = false;
};

}  // namespace lockstep
