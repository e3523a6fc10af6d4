// How the stages and the output of a deck travel in its outline.
#pragma once

#include "dynamics/thermostat/styles.hpp"
#include "model/protocol.hpp"

namespace lockstep {

inline void carry(Wire& wire, const ThermostatStyle*& style) {
  carry_choice(wire, style, thermostat_styles());
}
LOCKSTEP_CARRY(Thermostat, style, temperature, tau, group, axes, region, name)
LOCKSTEP_CARRY(DriftRemoval, groups, every)
LOCKSTEP_CARRY(Swaps, candidates, temperature, every, attempts)
/// The final structure is for the start of the stage, which is the first rank's work.
inline void carry(Wire& wire, Band& band) {
  auto& [image, images, spring, climbs, final, group, displacement] = band;
  wire(image, images, spring, climbs, group, displacement);
}
LOCKSTEP_CARRY(Stage, name, index, first_step, steps, timestep, adaptive_timestep, wide_forces,
               half_step_kinetic, initial_temperature, stilled_axes, thermostats, barostat,
               deformation, group_actions, restraint_set, restraint_scale, drift_removal, indenter,
               swaps, minimization, band, elastic, exchange_every, thermo_every, trajectory_every)
LOCKSTEP_CARRY(ThermoOutput, every, columns)
LOCKSTEP_CARRY(Output, thermo, trajectory, checkpoint)

}  // namespace lockstep
