// Potentials that are a sum over pairs.
#pragma once

#include <memory>
#include <vector>

#include "forces/pair/pair_style.hpp"
#include "model/expression.hpp"
#include "model/potential.hpp"

namespace lockstep {

enum class Truncation { none, shift, force_shift, charmm_switch, force_switch, potential_switch };
enum class Mixing { lorentz_berthelot, geometric };

struct PairPotential final : Potential {
  PairPotential() : PairPotential(lennard_jones_style, 0) {}
  PairPotential(const PairStyle& formula, std::size_t species_count)
      : style(&formula), species(species_count) {}

  const PairStyle* style;
  Truncation truncation = Truncation::none;
  Mixing mixing = Mixing::lorentz_berthelot;
  double switch_from = 0;
  bool tail_correction = false;
  std::size_t species;
  PairMatrix pairs;  ///< It is symmetric.
  std::shared_ptr<const Expression> expression;

  const PairParameters& pair(std::size_t a, std::size_t b) const { return pairs[a * species + b]; }
  bool has_heat_flux() const override { return true; }
  bool is_lennard_jones() const { return style == &lennard_jones_style; }

  /// Whether two species' own parameters give those of their pair.
  bool can_mix(const PairParameters& a, const PairParameters& b) const;
  /// The energy mixes geometrically. Lengths mix as the rule says.
  PairParameters mixture(const PairParameters& a, const PairParameters& b) const;

  /// With the values that its ramps have at this part of a stage.
  PairPotential at(double progress) const;

  /// Before truncation, with the same bits on every host. It serves from 0 to `reach`.
  PairCurve curve(const PairParameters& pair, double reach) const {
    return style->curve(*this, pair, reach);
  }

  /// The same, times the potential switch if that is the truncation.
  PairCurve switched_curve(const PairParameters& pair) const;

  /// `weight` is 2 pi times the number of such pairs, in both orders, over the volume.
  Tail tail(const PairParameters& pair, double weight, double volume) const;

  /// In double precision, with its truncation. It is for a formula, and r is within the cutoff.
  reference::Curve reference_curve(const PairParameters& pair, double r) const;

  std::string kind() const override { return style->type; }
  std::unique_ptr<Force> make_force(const ForceContext& context) const override;
  void add_reference_terms(const reference::Sum& sum) const override;
  double longest_cutoff() const override;
  double cutoff(std::size_t a, std::size_t b) const override { return pair(a, b).cutoff; }
  bool acts_between(std::size_t a, std::size_t b) const override;
  bool ramped() const override;
  void add_tail(std::optional<Tail>& total, const std::vector<u64>& species_counts,
                double volume) const override;
  std::shared_ptr<const Potential> shifted() const override;
  std::optional<double> diameter(std::size_t own) const override;
  std::optional<std::string> advice(std::size_t a, std::size_t b, double distance) const override;
};

/// The styles that a topology gives, which have no table and no expression. Only those can travel.
inline std::vector<const PairStyle*> topology_pair_styles() {
  return {&lennard_jones_style, &induced_dipole_style};
}
inline void carry(Wire& wire, PairPotential& potential) {
  auto& [style, truncation, mixing, switch_from, tail_correction, species, pairs, expression] =
      potential;
  carry_choice(wire, style, topology_pair_styles());
  wire(truncation, mixing, switch_from, tail_correction, species, pairs);
}

}  // namespace lockstep
