#pragma once

#include "measure/nearest_atoms.hpp"

namespace lockstep {

/// Takes the points of a frame to those of a reference crystal.
struct AffineMap {
  Mat3 rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< The unit vectors become these.
  Vec3 shift;

  Vec3 operator()(Vec3 point) const { return point * rows + shift; }
  Vec3 inverse(Vec3 point) const { return reciprocal_of(rows) * (point - shift); }
  AffineMap shifted(Vec3 by) const { return {rows, shift + by}; }
};

/// The sites of a reference crystal, onto which the atoms of a frame can be laid. A box tells how
/// a crystal is strained along its periodic axes. The drift, and the strain and rotation along open
/// axes, have to be fitted.
class SiteLattice {
 public:
  struct Fit {
    AffineMap map;
    double quality = 0;  ///< This part of the atoms lies close to a site of its own.
  };

  SiteLattice(const Cell& cell, std::vector<Vec3> sites);

  const Cell& cell() const { return cell_; }
  const std::vector<Vec3>& sites() const { return sites_; }
  NearestAtoms::Neighbor nearest_site(Vec3 point) const;

  /// Returns maps that begin with `start`, and take most atoms back to their `origins`.
  std::vector<AffineMap> maps_to(std::span<const Vec3> origins, std::span<const Vec3> atoms,
                                 const AffineMap& start) const;
  /// Returns shifts of `start` that put some atom on one of the sites around it.
  std::vector<AffineMap> maps_near(std::span<const Vec3> atoms, const AffineMap& start) const;
  /// Refines each guess, and returns the first that no other clearly beats.
  Fit best_fit(std::span<const Vec3> atoms, std::span<const AffineMap> guesses) const;

 private:
  /// An atom belongs at `target`, and is short of it by `miss`.
  struct Match {
    Vec3 target, miss;
  };

  /// Improves the map by least squares, and returns how far that has moved the atoms.
  double improve(AffineMap& map, std::vector<Match> matches) const;
  Fit refined(AffineMap map, std::span<const Vec3> atoms) const;

  Cell cell_;
  std::vector<Vec3> sites_;
  NearestAtoms search_;
  double spacing_;  ///< This is the usual distance from a site to the nearest.
};

}  // namespace lockstep
