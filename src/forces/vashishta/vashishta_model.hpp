// Vashishta's potential for ionic and covalent compounds.
#pragma once

#include "forces/learned/learned_potential.hpp"
#include "forces/three_body/three_body_file.hpp"

namespace lockstep {

/// It has only the elements that are in use, in the deck's units.
struct VashishtaModel final : LearnedModel {
  enum Column {
    big_h,
    eta,
    z_i,
    z_j,
    lambda1,
    big_d,
    lambda4,
    big_w,
    rc,
    big_b,
    gamma,
    r0,
    big_c,
    cos_theta0
  };

  std::vector<ThreeBodyStyle::Parameters> triplets;
  double coulomb_constant = 1;

  /// Of an atom of element i with neighbours of j and k. Those of the pair ij are at ijj.
  const ThreeBodyStyle::Parameters& triplet(u32 i, u32 j, u32 k) const {
    return triplets[(i * elements.size() + j) * elements.size() + k];
  }
  /// Returns 1 / lambda, where a length of zero stands for no screening.
  static double decay(double length) { return length > 0 ? 1 / length : 0; }

  std::array<double, 2> ranges(u32 a, u32 b) const override;
  reference::Variable reference_energy(
      u32 element, std::span<const reference::TapedNeighbor> neighbors) const override;
  std::unique_ptr<Force> make_force(const ForceContext& context,
                                    const LearnedPotential& entry) const override;
};

/// `energy` is the file's unit of energy, in the deck's. Throws InputError.
ThreeBodyFile read_vashishta(const PotentialText& text, double energy);

ForceType vashishta_type();

}  // namespace lockstep
