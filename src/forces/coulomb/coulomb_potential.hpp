// Electrostatics. Within the cutoff, two charges have the energy constant q q (1 / r - S(r)), where
// the method sets S. An excluded pair has -S alone, and each charge has -S(0) / 2 with itself.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/box.hpp"
#include "core/units.hpp"
#include "model/potential.hpp"

namespace lockstep {

constexpr u32 most_mesh_points = 1024;

/// S(r) = p(2 r^2 / cutoff^2 - 1) - linear r. Polynomials are from the constant term up.
struct ScreeningFit {
  std::vector<double> energy;
  std::vector<double> force;  ///< -dp/dr over r.
  double linear = 0;
};

struct CoulombPotential final : Potential {
  enum class Method { plain, pme, reaction_field, dsf };

  Method method = Method::plain;
  double radius = 0;  ///< The cutoff.
  double constant = 1;
  double tolerance = 5e-4;
  double alpha = 0;       ///< For pme and dsf.
  double dielectric = 0;  ///< Beyond the reaction field's cutoff, over that inside it.
  std::optional<std::array<u32, 3>> mesh;  ///< In the place of the one for the tolerance.

  std::string kind() const override { return "coulomb"; }
  std::unique_ptr<Force> make_force(const ForceContext& context) const override;
  void add_reference_terms(const reference::Sum& sum) const override;
  void add_reference_terms(const reference::Sum& sum, const std::vector<double>& charges) const;
  double longest_cutoff() const override { return radius; }
  double cutoff(std::size_t /*a*/, std::size_t /*b*/) const override { return radius; }
  bool has_mesh() const override { return method == Method::pme; }
  bool has_heat_flux() const override { return !has_mesh(); }

  /// Its error is far below the tolerance.
  ScreeningFit fit() const;
  /// With pme, a term in this power of r cancels the force at the cutoff. It fades inwards about as
  /// fast as the force that is left out fades outwards.
  int taper_power() const;
  /// The least whose sizes have only the factors 2, 3, 5 and 7. Throws InputError if it is too
  /// large.
  std::array<u32, 3> mesh_for(const Box& box) const override;
};
LOCKSTEP_CARRY(CoulombPotential, method, radius, constant, tolerance, alpha, dielectric, mesh)

/// 1 in reduced units.
double coulomb_constant(const UnitSystem& units);
/// OpenMM's rule.
double splitting_for(double tolerance, double cutoff);
/// The least such size from `points` on.
u32 smooth_size(u32 points);

}  // namespace lockstep
