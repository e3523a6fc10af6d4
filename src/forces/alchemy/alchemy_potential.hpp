// Alchemy: a force field between the states A and B, by GROMACS's rules.
#pragma once

#include "forces/coulomb/coulomb_potential.hpp"
#include "forces/pair/pair_potential.hpp"
#include "model/topology.hpp"

namespace lockstep {

constexpr std::size_t most_windows = 128;
constexpr std::array<const char*, 3> lambda_names = {"coul", "vdw", "bonded"};

/// In the order of their names, from 0 for state A to 1 for state B.
using Lambdas = std::array<double, 3>;

/// All that differs between the states. Arrays of two are for A and B. The other entries of the
/// force field have the rest.
struct AlchemyPotential final : Potential {
  struct SoftCore {
    double alpha = 0;
    u32 power = 1;
    double sigma = 0;
    bool coulomb = false;
  };
  struct Atom {
    u32 id = 0;
    u32 species = 0;  ///< Only perturbed atoms have it.
    std::array<double, 2> charges{};
    /// Pairs within it keep the plain terms of state A, with no cutoff.
    std::optional<u32> molecule;
  };
  struct OneFour {
    Link ids{};
    std::array<PairParameters, 2> lennard_jones;
    std::array<double, 2> products{};  ///< Of the charges and Coulomb's constant.
  };

  std::vector<Lambdas> windows;
  u32 window = 0;
  SoftCore soft_core;
  std::vector<Atom> atoms;  ///< In the order of their ids.
  /// One for each state, with only the pairs that have a perturbed species.
  std::vector<PairPotential> lennard_jones;
  std::vector<u64> atoms_by_species;
  std::shared_ptr<const CoulombPotential> coulomb;  ///< Null if no charges act.
  std::vector<OneFour> pairs;
  std::vector<std::array<BondedTerm, 2>> terms;
  double quantum = 0;        ///< Of its quantities.
  bool every_slope = false;  ///< True if those have the slopes in all windows too.

  std::string kind() const override { return "alchemy"; }
  std::unique_ptr<Force> make_force(const ForceContext& context) const override;
  void add_reference_terms(const reference::Sum& sum) const override;
  /// They are the slopes by the three lambdas, the energy in each window less that in this one, and
  /// maybe three slopes for each window.
  std::vector<ForceQuantity> quantities() const override;
  void add_tail(std::optional<Tail>& total, const std::vector<u64>& species_counts,
                double volume) const override;
  std::shared_ptr<const Potential> shifted() const override;
  double energy_above(const Potential& other, std::span<const double> quantities) const override;

  /// The tail of one state, which is zero if there is none.
  Tail tail_of(std::size_t state, const std::vector<u64>& species_counts, double volume) const;
};
LOCKSTEP_CARRY(AlchemyPotential::OneFour, ids, lennard_jones, products)
LOCKSTEP_CARRY(AlchemyPotential, windows, window, soft_core, atoms, lennard_jones, atoms_by_species,
               coulomb, pairs, terms, quantum, every_slope)

/// The columns of thermo.csv for the slope by a lambda, and for the energy in another window.
std::string slope_column(std::size_t lambda);
std::string window_column(std::size_t window);

/// Mixes the values of the two states. For a quartic bond, that is the square of its length.
BondedTerm mixed_term(const std::array<BondedTerm, 2>& states, double lambda);

}  // namespace lockstep
