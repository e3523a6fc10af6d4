// What to do with a system, what to write, and how to go about it.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/integers.hpp"

namespace lockstep {

struct Langevin {
  double temperature = 0;
  double tau = 1;
};

struct Stage {
  std::string name;
  std::size_t index = 0;  ///< Among the stages.
  u64 first_step = 0;
  u64 steps = 0;
  double timestep = 0;
  std::optional<double> initial_temperature;  ///< To draw new velocities at.
  std::optional<Langevin> thermostat;

  /// How far its ramps have come at a step: from 0 to 1.
  double progress(u64 step) const {
    if (step <= first_step || steps == 0) return 0;
    return static_cast<double>(std::min(step - first_step, steps)) / static_cast<double>(steps);
  }

  /// Three for each atom, less three where momentum is conserved.
  double degrees_of_freedom(std::size_t atoms) const {
    return 3 * static_cast<double>(atoms) - (thermostat ? 0 : 3);
  }
};

/// A period in steps, counted from step 0, or in time, counted from the last change of timestep.
struct Period {
  u64 steps = 0;
  double time = 0;

  /// The first step after `step` on which output is due, with a timestep that has held since
  /// `since`.
  u64 next_after(u64 step, u64 since, double timestep) const;
};

/// The nearest whole number of steps. Throws InputError past `most_steps`.
u64 steps_in(double time, double timestep);
constexpr u64 most_steps = u64{1} << 53;

struct ThermoOutput {
  Period every;
  std::vector<std::string> columns;  ///< Besides those that are always written.
};

struct TrajectoryOutput {
  Period every;
  bool velocity = false;
  bool force = false;
  bool energy = false;
};

/// When a run writes a checkpoint, besides at its end.
struct CheckpointOutput {
  std::optional<Period> every;
  std::optional<double> seconds;  ///< By the clock.
};

struct Output {
  std::optional<ThermoOutput> thermo;
  std::optional<TrajectoryOutput> trajectory;
  CheckpointOutput checkpoint;
};

/// Choices that change the speed and never a result. Those left out are made for the device.
struct Performance {
  bool neighbor_list = true;
  bool tune = true;
  std::optional<u32> tile_atoms;  ///< Zero for a list with no tiles.
  std::optional<double> skin;
  std::optional<u32> threads_per_atom;
  std::optional<u32> group_size;
  std::optional<u32> cells_per_radius;
};

}  // namespace lockstep
