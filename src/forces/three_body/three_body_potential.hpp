#pragma once

#include "forces/many_body.hpp"
#include "forces/three_body/three_body_file.hpp"

namespace lockstep {

/// An atom's energy is a function of its bonds to all atoms within a short cutoff.
struct ThreeBodyPotential final : Potential {
  using Parameters = ThreeBodyStyle::Parameters;

  explicit ThreeBodyPotential(const ThreeBodyStyle& formula) : style(formula) {}

  const ThreeBodyStyle& style;
  ElementMap elements;
  u32 element_count = 0;
  std::vector<Parameters> triplets;

  /// Of an atom of element i with neighbours of j and k. Those of the bond ij alone are at ijj.
  const Parameters& triplet(u32 i, u32 j, u32 k) const {
    return triplets[(i * element_count + j) * element_count + k];
  }
  /// The distance within which a neighbour of element k matters to an atom of i.
  double reach(u32 i, u32 k) const;

  std::string kind() const override { return style.type; }
  std::unique_ptr<Force> make_force(const ForceContext& context) const override;
  void add_reference_terms(const reference::Sum& sum) const override;
  double longest_cutoff() const override;
  double cutoff(std::size_t a, std::size_t b) const override;
  bool many_body() const override { return true; }
  bool has_heat_flux() const override { return true; }
};

ForceType three_body_type(const ThreeBodyStyle& style);

}  // namespace lockstep
