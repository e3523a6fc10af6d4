#pragma once

#include "device/device.hpp"
#include "model/potential.hpp"
#include "model/system.hpp"
#include "model/thermostat.hpp"

namespace lockstep {

inline Program switch_program() { return {"forces/switching/kernels.h", {}}; }

/// The sites of the springs by id, in 2^-32 of each box vector.
inline const StateKey<std::array<i64, 3>> spring_sites = {"spring_sites", state_trait::hashed};

/// One stage of Frenkel and Ladd's path, or of reversible scaling. It multiplies all other forces
/// by lambda, and adds 1 - lambda times those of springs. Energies and the virial stay as they are.
struct SwitchPotential final : Potential {
  Setpoint lambda;
  double k = 0;  ///< Zero for reversible scaling.
  double energy_quantum = 0;

  std::string kind() const override { return "switch"; }
  std::unique_ptr<Force> make_force(const ForceContext& context) const override;
  void add_reference_terms(const reference::Sum& sum) const override;
  std::vector<ForceQuantity> quantities() const override;
  bool ramped() const override { return true; }
};
LOCKSTEP_CARRY(SwitchPotential, lambda, k, energy_quantum)

}  // namespace lockstep
