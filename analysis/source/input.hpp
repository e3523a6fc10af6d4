// Finding what a PATH on the command line holds.
#pragma once

#include <filesystem>
#include <memory>

#include "source/trajectory.hpp"

namespace lockstep {

struct Input {
  std::string path;   ///< This names a run's folder, a trajectory, a checkpoint or a deck.
  std::string group;  ///< This picks a group of particles, in a file with several.
  std::string units;  ///< These units apply to a file that names none.
  std::vector<std::string> overrides;  ///< The overrides apply only to a deck.
  bool anyway = false;                 ///< True if even an untrustworthy result is wanted.
  std::optional<double> timestep;      ///< This applies to a file that has steps and no times.

  /// Returns the folder of the run that the input belongs to, if any.
  std::optional<std::filesystem::path> run_folder() const;
  /// Returns the file that has the input's frames. Throws InputError if there is none.
  std::filesystem::path frames_file() const;
  /// Returns the stem for the names of outputs: "melt" for melt.out, melt.out/trajectory.h5 and
  /// melt.yaml.
  std::string stem() const;
  /// Throws InputError if writing one of these files would destroy an input: this one, a file that
  /// its deck names, or any deck, HDF5 file or run's own file.
  void require_harmless(std::span<const std::filesystem::path> outputs) const;
};

/// Throws InputError.
std::unique_ptr<Trajectory> open_trajectory(const Input& input);

/// A checkpoint has no topology, so it gets that of the trajectory beside it, or else of its deck.
std::unique_ptr<Trajectory> open_checkpoint(const std::filesystem::path& path, const Input& input);

/// Throws InputError for a sweep's folder, which has no frames and no rows of its own.
void require_no_sweep(const std::filesystem::path& folder);

bool is_hdf5(const std::filesystem::path& path);

}  // namespace lockstep
