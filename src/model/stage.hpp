// One stage of a run. Groups are given by their bits, and group 0 is all atoms.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/strain.hpp"
#include "model/adaptive_timestep.hpp"
#include "model/band.hpp"
#include "model/indenter.hpp"
#include "model/period.hpp"
#include "model/swaps.hpp"
#include "model/thermostat.hpp"

namespace lockstep {

constexpr std::size_t most_groups = 31;
constexpr std::size_t most_thermostats = 8;
constexpr std::size_t most_group_actions = 16;
constexpr std::size_t most_drift_groups = 8;

/// Which elements of the box follow the pressure, in the order of UpperTriangular.
struct PressureTarget {
  std::array<u32, 6> partners{};  ///< Bits of the elements that move as one with it, or 0.
  std::array<Setpoint, 6> pressure{};
};

struct Barostat {
  PressureTarget target;
  Setpoint temperature;
  double tau = 1;
  double modulus = 1;
  u64 every = 10;
};

struct Minimization {
  double force_tolerance = 0;
  u64 max_steps = 0;
  PressureTarget target;
  std::optional<double> pressure_tolerance;
};

/// Engineering strains, in the order of UpperTriangular.
struct Deformation {
  UpperTriangular rate{};    ///< Of the box that the stage begins with.
  UpperTriangular strain{};  ///< At once, as the stage begins.
  double density = 0;        ///< Likewise, if it is not zero.
  bool by_mass = false;      ///< That is in g/cm3, and not in atoms per volume.

  bool flows() const { return rate != UpperTriangular{}; }
  bool jumps() const { return strain != UpperTriangular{} || density > 0; }
};

/// What is done to each atom of a group.
struct GroupAction {
  enum class Kind { freeze, external_force, position_restraint };

  Kind kind = Kind::freeze;
  u32 group = 0;
  u32 axes = all_axes;  ///< A bit for each.
  Vec3 value;           ///< A velocity or a force in the user's frame, or three stiffnesses.
  Vec3 change;          ///< What a ramp adds to the stiffnesses over the stage.
};

/// Takes the velocity of its centre of mass out of each of some groups, which share no atom.
struct DriftRemoval {
  std::vector<u32> groups;
  u64 every = 0;
};

struct Stage {
  std::string name;
  std::size_t index = 0;  ///< Among the stages.
  u64 first_step = 0;
  u64 steps = 0;
  double timestep = 0;  ///< The longest, if it adapts.
  std::optional<AdaptiveTimestep> adaptive_timestep;
  bool wide_forces =
      false;  ///< True if its steps are short enough for forces beyond the usual limit.
  /// True if its kinetic energy is the mean of those half a step before and after, as in leapfrog.
  bool half_step_kinetic = false;
  std::optional<double> initial_temperature;  ///< To draw new velocities at.
  u32 stilled_axes = 0;                 ///< Along which it begins by taking out the total momentum.
  std::vector<Thermostat> thermostats;  ///< Only those with regions may share atoms.
  std::optional<Barostat> barostat;
  Deformation deformation;
  std::vector<GroupAction> group_actions;
  u32 restraint_set = 0;  ///< Which of the topology's restraints act. Its `defines` choose them.
  Setpoint restraint_scale{1, 1};  ///< A factor on those.
  DriftRemoval drift_removal;
  std::optional<Indenter> indenter;
  std::optional<Swaps> swaps;
  std::optional<Minimization> minimization;
  std::optional<Band> band;  ///< A stage with a band minimises.
  bool elastic = false;    ///< True if its strain is one of those that give the elastic constants.
  u64 exchange_every = 0;  ///< Steps between attempts to swap with a neighbouring replica, or 0.
  std::optional<Period> thermo_every, trajectory_every;  ///< In place of the deck's.

  /// How far its ramps have come at a step: from 0 to 1.
  double progress(u64 step) const {
    if (step <= first_step || steps == 0) return 0;
    return static_cast<double>(std::min(step - first_step, steps)) / static_cast<double>(steps);
  }

  /// The time from its start to one of its steps.
  double elapsed(u64 step) const {
    return static_cast<double>(std::max(step, first_step) - first_step) * timestep;
  }
  bool adapts() const { return adaptive_timestep.has_value(); }
  bool moves_indenter() const { return indenter && indenter->velocity != Vec3{}; }

  /// True if this holds for one of its thermostats.
  bool has(bool (Thermostat::*trait)() const) const {
    return std::ranges::any_of(thermostats, trait);
  }
  bool has(GroupAction::Kind kind) const {
    return std::ranges::count(group_actions, kind, &GroupAction::kind) > 0;
  }

  bool ramps_restraints() const {
    return restraint_scale.from != restraint_scale.to ||
           std::ranges::any_of(group_actions,
                               [](const GroupAction& action) { return action.change != Vec3{}; });
  }

  PressureTarget pressure_target() const {
    return barostat ? barostat->target : minimization ? minimization->target : PressureTarget{};
  }
  /// That of the first edge that follows one, or 0.
  double hydrostatic_pressure() const {
    const PressureTarget target = pressure_target();
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (target.partners[axis] != 0) return target.pressure[axis].from;
    }
    return 0;
  }
  /// Whether an element of the box changes as the stage goes on.
  bool drives(std::size_t element) const {
    return deformation.rate[element] != 0 || pressure_target().partners[element] != 0;
  }
  bool drives_tilts() const { return drives(3) || drives(4) || drives(5); }
  bool changes_box() const {
    return deformation.flows() || pressure_target().partners != std::array<u32, 6>{};
  }
  /// True if it changes the box, either at once or from step to step.
  bool leaves_another_box() const { return changes_box() || deformation.jumps(); }
  /// Whether it moves the atoms and takes no step.
  bool instant() const { return minimization || (steps == 0 && deformation.jumps()); }
};

}  // namespace lockstep
