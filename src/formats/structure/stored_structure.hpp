// Our own trajectories and checkpoints, as the start of a new run.
#pragma once

#include "core/units.hpp"
#include "formats/hdf5_reader.hpp"
#include "model/system.hpp"

namespace lockstep {

struct StoredStructure {
  System system;  ///< In the units that were asked for.
  u64 step = 0;
  std::optional<u64> frame;  ///< If it is from a trajectory.
  bool has_velocities = true;
};

/// By default the last frame. Throws InputError.
StoredStructure read_stored_structure(const std::filesystem::path& path, std::optional<u64> frame,
                                      const UnitSystem& units);

/// Gives the system's atoms the residue numbers, chains, insertion codes and segments that a
/// trajectory or a checkpoint of the same atoms has. Throws InputError.
void take_stored_labels(System& system, const std::filesystem::path& path);

/// Converts the velocities of a file that is in the units `from`. `metal` and `real` share their
/// units of length and mass. Throws InputError between those and `lj`.
void convert_units(System& system, const std::filesystem::path& path, const std::string& from,
                   const UnitSystem& to);

// What the readers of both kinds of file check. Each throws InputError.
void require_known_format(const std::filesystem::path& path, i32 found, i32 latest);
u64 stored_atom_count(const hdf5::Reader& file, const std::string& masses);
void require_sound(const hdf5::Reader& file, const System& system);

}  // namespace lockstep
