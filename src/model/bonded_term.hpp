// The terms of molecules. Angles are in radians, and a dihedral angle is pi for trans.
#pragma once

#include <array>
#include <memory>
#include <numbers>
#include <span>
#include <string_view>
#include <vector>

#include "core/integers.hpp"

namespace lockstep {

/// Whose energy a term counts as.
enum class Family : u32 { bond, angle, dihedral, improper, cmap, lj14, coulomb14, restraint };
constexpr std::array<std::string_view, 8> family_names = {
    "bond", "angle", "dihedral", "improper", "cmap", "lj14", "coulomb14", "restraint"};

struct BondedTerm {
  enum class Kind : u32 {
    harmonic_bond,      ///< k (r - r0)^2: k, r0
    fene,               ///< With its repulsive core: k, r0, epsilon, sigma
    morse,              ///< d (1 - exp(-alpha (r - r0)))^2: d, alpha, r0
    quartic_bond,       ///< k (r^2 - r0^2)^2: k, r0
    lennard_jones,      ///< epsilon, sigma, a cutoff or 0, and what is taken off the energy
    coulomb,            ///< a / r: a. In a Topology it is the factor on the two charges' energy
    harmonic_angle,     ///< k (theta - theta0)^2: k, theta0
    cosine_angle,       ///< a (1 + cos theta) + b (cos theta - c)^2: a, b, c
    periodic,           ///< k (1 + cos(n phi - delta)): k, n, delta
    cosine_series,      ///< A polynomial in cos phi, from the constant term up
    harmonic_improper,  ///< k (phi - phi0)^2: k, phi0, and 1 if phi counts without its sign
    cmap,               ///< The index of its map
    restraint,          ///< k d^2 / 2 along each axis, from the reference position: three k
    restricted_angle,   ///< k (cos theta - c)^2 / sin^2 theta: k, c
    /// k (d - r)^2 / 2 beyond r, or within it if `repels` is 1. Only the axes that have a bit count
    /// in the distance d from the reference position: k, r, the bits, repels
    flat_bottom,
    dihedral_restraint  ///< k (|phi - phi0| - width)^2 / 2 beyond that width: k, phi0, width
  };

  Kind kind = Kind::harmonic_bond;
  Family family = Family::bond;
  std::array<u32, 5> ids{};
  std::array<double, 6> values{};
  u32 type = 0;           ///< Its number in a LAMMPS data file.
  u32 state_b = 0;        ///< If alchemy changes its values, one more than their place in a StateB.
  u32 restraint_set = 0;  ///< A restraint acts in the stages that have the same number.

  /// The length that a bond has at rest, or nearly so. It is NaN if the term has no values yet.
  double rest_length() const {
    return values[kind == Kind::morse ? 2 : kind == Kind::fene ? 3 : 1];
  }

  std::size_t count() const {
    if (kind == Kind::restraint || kind == Kind::flat_bottom) return 1;
    if (kind > Kind::restraint) return kind == Kind::restricted_angle ? 3 : 4;
    return kind < Kind::harmonic_angle ? 2 : kind < Kind::periodic ? 3 : kind < Kind::cmap ? 4 : 5;
  }
  std::span<u32> atoms() { return {ids.data(), count()}; }
  std::span<const u32> atoms() const { return {ids.data(), count()}; }
};

constexpr double degree = std::numbers::pi / 180;

/// OPLS's (k1 (1 + cos phi) + k2 (1 - cos 2 phi) + k3 (1 + cos 3 phi) + k4 (1 - cos 4 phi)) / 2.
inline std::array<double, 6> opls_series(double k1, double k2, double k3, double k4) {
  return {k2 + (k1 + k3) / 2, (k1 - 3 * k3) / 2, 4 * k4 - k2, 2 * k3, -4 * k4, 0};
}

/// An energy on n by n pairs of dihedral angles from -pi, with the second angle fastest.
struct CorrectionMap {
  u32 points = 0;
  std::vector<double> energies;

  /// For each cell, the coefficients of s^i t^j at 4 i + j, where s and t go from 0 to 1 across it.
  /// They are those of the periodic bicubic spline.
  std::vector<std::array<double, 16>> patches() const;
};

}  // namespace lockstep
