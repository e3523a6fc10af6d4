#pragma once

#include <filesystem>

#include "source/trajectory.hpp"

namespace lockstep {

/// The PDB file that gives names, chains, numbers and bonds to a trajectory that has none. It holds
/// the first frame. It also lists the trajectories that it was written for, with their sizes, since
/// XTC and TRR files have no room for a mark of their own.
class CompanionStructure {
 public:
  /// Throws InputError if the trajectory would have the structure's own name.
  explicit CompanionStructure(std::filesystem::path trajectory);

  /// Ignores all frames but the first. The frame must have been through `align`.
  void take_first(const Contents& contents, const Snapshot& frame);
  /// The trajectory must be finished. Returns the structure's path.
  std::filesystem::path write();

  static std::filesystem::path path_for(const std::filesystem::path& trajectory);
  /// Throws InputError if a file at the structure's path is anything but an earlier companion.
  static void require_replaceable(const std::filesystem::path& trajectory);
  /// True if the structure beside this file says that Lockstep wrote it.
  static bool vouches_for(const std::filesystem::path& trajectory);

 private:
  std::filesystem::path trajectory_;
  std::string text_;
};

}  // namespace lockstep
