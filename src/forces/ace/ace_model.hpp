// The atomic cluster expansion, as LAMMPS's `pace` runs it.
#pragma once

#include "forces/learned/learned_potential.hpp"
#include "model/pair_matrix.hpp"

namespace lockstep {

struct AceModel final : LearnedModel {
  enum class Basis { cheb_exp_cos, cheb_pow, bessel };
  enum class Core { density, distance, zbl };

  /// From an atom of one element to a neighbour of another.
  struct Bond {
    Basis basis = Basis::cheb_exp_cos;
    u32 functions = 0, degree = 0, basis_size = 0;
    double lambda = 0;
    double cutoff = 0, fade = 0;  ///< The fade is a width that ends at the cutoff.
    double inner_end = 0, inner_width = 0;
    double core_strength = 0, core_decay = 0;
    PairParameters zbl;                ///< In eV, for that kind of core.
    std::vector<double> coefficients;  ///< By function, degree and basis function.

    double coefficient(u32 n, u32 l, u32 k) const {
      return coefficients[(u64{n} * (degree + 1) + l) * basis_size + k];
    }
  };

  /// One of the sums A. Its n counts from 0.
  struct Factor {
    u32 element = 0, n = 0, l = 0;
    int m = 0;

    bool operator<(const Factor& other) const {
      return std::tie(element, n, l, m) < std::tie(other.element, other.n, other.l, other.m);
    }
  };

  /// The real part of a product, with a coefficient for each density. With one factor, it is
  /// instead the sum of the basis function n.
  struct Term {
    std::vector<Factor> factors;
    std::vector<double> coefficients;
  };

  /// What belongs to the element of the central atom.
  struct Centre {
    double offset = 0;
    bool shifted = false;                 ///< True for FinnisSinclairShiftedScaled.
    std::vector<double> weights, powers;  ///< Of each density's embedding.
    double core_end = 0, core_width = 0;  ///< The embedding falls as the core's energy nears this.
    std::vector<Term> terms;
  };

  Core core = Core::density;
  std::vector<Bond> bonds;
  std::vector<Centre> centres;

  const Bond& bond(u32 a, u32 b) const { return bonds[a * elements.size() + b]; }
  u32 densities() const { return static_cast<u32>(centres.front().weights.size()); }

  std::array<double, 2> ranges(u32 a, u32 b) const override { return {bond(a, b).cutoff, 0}; }
  reference::Variable reference_energy(
      u32 element, std::span<const reference::TapedNeighbor> neighbors) const override;
  std::unique_ptr<Force> make_force(const ForceContext& context,
                                    const LearnedPotential& entry) const override;
};

/// Reads a .yace file. Throws InputError.
std::shared_ptr<const AceModel> read_ace(const PotentialText& text);

inline ForceType ace_type() {
  return learned_type("ace", "A `.yace` file, as LAMMPS's `pace` reads it", read_ace);
}

}  // namespace lockstep
