#pragma once

#include <vector>

#include "core/units.hpp"
#include "model/census.hpp"
#include "model/force_field.hpp"
#include "model/protocol.hpp"
#include "model/system.hpp"

namespace lockstep {

/// A run's place among those that exchange their atoms.
struct ReplicaIndex {
  u32 ladder = 0;
  u32 index = 0;
};

/// A deck that has passed every check, with its files read and its numbers in its units.
struct Model {
  UnitSystem units;
  u64 seed = 1;
  System system;
  ForceField force_field;
  std::vector<Stage> stages;
  Output output;
  Performance performance;
  u64 first_step = 0;  ///< Of `system`. A resumed run has its checkpoint's.

  std::vector<std::string> groups = {"all"};  ///< Their names, by their bits.
  std::vector<Wall> walls;
  std::optional<ReplicaIndex> replica_index;
  /// True if a file gave the reference positions of all restraints, which the system then holds.
  bool fixed_references = false;
  /// Only the ranks after the first have this, in the place of the atoms and the topology.
  std::optional<Census> outlined;

  // What runs on every rank asks these, and not the system.
  Census census() const;
  u64 atom_count() const { return outlined ? outlined->atoms : system.atoms.size(); }
  bool bonded() const { return outlined ? outlined->bonded : !system.molecules().bonds.empty(); }
  bool rigid() const { return outlined ? outlined->rigid : system.molecules().rigid(); }
  bool restrained() const {
    return outlined ? outlined->restrained : system.molecules().restrained();
  }
  bool has_sites() const {
    return outlined ? outlined->has_sites : !system.molecules().sites.empty();
  }

  /// Whether all stages are velocity Verlet or steady Langevin dynamics of all atoms in a fixed
  /// periodic box, with no constraint and no column that needs more.
  bool plain() const;

  bool measures_heat_flux() const;

  /// The names of the thermostats, in the order in which the stages first use them.
  std::vector<std::string> baths() const;

  /// True if a stage depends on the seed.
  bool draws_random_numbers() const;

  /// The one that led to `first_step`, or else the first.
  Stage starting_stage() const {
    if (system.stages_begun > 0) return stages.at(system.stages_begun - 1);
    for (const Stage& stage : stages) {
      if (stage.first_step + stage.steps >= first_step) return stage;
    }
    return {};
  }

  u64 total_steps() const {
    u64 total = 0;
    for (const Stage& stage : stages) total += stage.steps;
    return total;
  }
};

}  // namespace lockstep
