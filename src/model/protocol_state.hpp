// The arrays of the extended state that the start of a stage sets or resets.
#pragma once

#include "core/box.hpp"
#include "core/strain.hpp"
#include "model/extended_state.hpp"

namespace lockstep {

/// The barostat's last strain, and the work that was first counted for it.
struct BarostatStep {
  std::array<float, 6> strain{};
  float work = 0;
  float unused = 0;
};

namespace state_keys {

/// For each thermostat of the stage, if one of them has a chain.
inline const StateKey<std::array<i64, 3>> chains = {"nose_hoover_chains", state_trait::hashed};
/// The box that a stage's strain rates and its mesh refer to.
inline const StateKey<UpperTriangular> stage_box = {"stage_box",
                                                    state_trait::hashed | state_trait::doubles};
/// The box before the first deformation.
inline const StateKey<UpperTriangular> unstrained_box = {"unstrained_box", state_trait::doubles};
/// The box before anything changed it, to which the coordinates in a deck refer.
inline const StateKey<UpperTriangular> first_box = {"first_box", state_trait::doubles};
/// The sums since step 0, in the order of RunningTotals.
inline const StateKey<i128> heat_and_work = {"heat_and_work"};
inline const StateKey<BarostatStep> barostat_step = {"barostat_step", state_trait::follows_atoms};

}  // namespace state_keys

/// The reference position of each atom by id, or none while no atom is restrained.
std::vector<FixedPosition> restraint_positions(const ExtendedState& state);
void set_restraint_positions(ExtendedState& state, const std::vector<FixedPosition>& positions);

}  // namespace lockstep
