// The formats of `lockstep export`. docs/viewing.md says what each holds.
#pragma once

#include <filesystem>

#include "formats/excerpt.hpp"

namespace lockstep {

struct Format {
  std::string name;
  std::vector<std::string> extensions;  ///< The first is the usual one.
  bool one_frame;
  /// Gives the files that a user would open. Throws ResourceError or InputError.
  std::vector<std::filesystem::path> (*write)(const Excerpt&, const std::filesystem::path&);
};

const std::vector<Format>& formats();

using Written = std::vector<std::filesystem::path>;

Written write_vtk_series(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_vtk_frame(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_extended_xyz(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_dcd(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_pdb(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_lammps_data(const Excerpt& excerpt, const std::filesystem::path& path);

/// Of a frame that is aligned.
std::string pdb_text(const Contents& contents, const Snapshot& frame);
/// The first line of our PDB files.
constexpr std::string_view pdb_remark = "REMARK   1 Exported by Lockstep";

}  // namespace lockstep
