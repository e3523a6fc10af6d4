#pragma once

#include "forces/bias/variable.hpp"
#include "model/potential.hpp"
#include "model/thermostat.hpp"

namespace lockstep {

/// k/2 times the square of how far a variable is more than `below` under its centre, or more than
/// `above` over it. That is a harmonic bias, a flat-bottomed one or a wall.
struct Well {
  u32 variable = 0;
  Setpoint k, centre;
  double below = 0, above = 0;

  bool operator==(const Well&) const = default;
  bool moves() const { return k.from != k.to || centre.from != centre.to; }
};

struct Metadynamics {
  /// The bias is a cubic B-spline on a grid. The first axis changes fastest.
  struct Axis {
    u32 variable = 0;
    double sigma = 0;
    double first = 0, spacing = 0;
    u32 points = 0;

    bool operator==(const Axis&) const = default;
  };

  std::vector<Axis> axes;
  double height = 0;
  double bias_factor = 0;
  double thermal_energy = 0;
  u64 every = 1;
  std::size_t grid = 0;  ///< The first stage that has these axes. Later ones go on with its hills.
  std::optional<u32> family;  ///< Replicas of one family share their hills.

  u64 points() const;
  /// The coefficients, in the kernels' HILL_QUANTUM.
  StateKey<i64> key() const { return {"hills_" + std::to_string(grid), state_trait::hashed}; }
};
LOCKSTEP_CARRY(Metadynamics, axes, height, bias_factor, thermal_energy, every, grid, family)

/// The variables of a deck, and the biases of one stage on them, if it has any.
struct BiasPotential final : Potential {
  std::shared_ptr<const std::vector<CollectiveVariable>> variables;
  std::vector<Well> wells;
  std::optional<Metadynamics> metadynamics;
  double work_quantum = 0;  ///< Not zero if a well moves in any stage.

  std::string kind() const override { return "bias"; }
  std::unique_ptr<Force> make_force(const ForceContext& context) const override;
  void add_reference_terms(const reference::Sum& sum) const override;
  /// They are the variables, and then maybe the work of moving wells.
  std::vector<ForceQuantity> quantities() const override;
  bool ramped() const override;
  double energy_above(const Potential& other, std::span<const double> quantities) const override;

  /// Of the wells as the stage begins, for these values of the variables.
  double well_energy(std::span<const double> values) const;
  /// Of the hills whose coefficients these are, in their unit. It is NaN off the grid.
  double hill_energy(std::span<const i64> coefficients, std::span<const double> values) const;
  /// All in which replicas must agree to share their launches.
  std::string structure() const;
};
LOCKSTEP_CARRY(BiasPotential, variables, wells, metadynamics, work_quantum)

}  // namespace lockstep
