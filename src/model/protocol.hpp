// What to do with a system, what to write, and how to go about it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/stage.hpp"

namespace lockstep {

/// A plane across an open axis. It acts in every stage.
struct Wall {
  enum class Kind { lj93, lj126, harmonic, reflect };

  Kind kind = Kind::reflect;
  u32 group = 0;
  u32 axis = 0;
  double place = 0;
  int side = 1;  ///< 1 if the atoms are above it, else -1.
  double epsilon = 0;
  double sigma = 0;
  double cutoff = 0;
};

inline bool is_heat_flux(std::string_view column) {
  return column == "heat_flux_x" || column == "heat_flux_y" || column == "heat_flux_z";
}

struct ThermoOutput {
  Period every;
  std::vector<std::string> columns;  ///< Besides those that are always written.

  /// Whether a column needs the heat and the work since step 0.
  bool needs_heat_and_work() const;
};

struct TrajectoryOutput {
  Period every;
  bool velocity = false;
  bool force = false;
  bool energy = false;
  bool stress = false;
  u32 group = 0;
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
  std::optional<bool> triples;
};

}  // namespace lockstep
