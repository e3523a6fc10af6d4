// The formats of `lockstep export`. docs/viewing.md says what each holds.
#pragma once

#include <filesystem>

#include "exports/companion_structure.hpp"
#include "exports/excerpt.hpp"

namespace lockstep {

using Written = std::vector<std::filesystem::path>;

/// Each trait is a bit of a set.
namespace format_trait {
constexpr unsigned one_frame = 1;
constexpr unsigned companion = 2;  ///< A CompanionStructure is written beside the file.
constexpr unsigned restart = 4;    ///< A run can start from the file.
constexpr unsigned whole = 8;      ///< The format's program needs whole molecules.
constexpr unsigned decimals = 16;  ///< The precision of positions can be chosen.
constexpr unsigned derived = 32;   ///< The format holds the derived fields of a frame.
}  // namespace format_trait

struct Format {
  std::string name;
  std::vector<std::string> extensions;  ///< The first extension is the usual one.
  unsigned traits;
  /// Returns the files that a user would open. Throws ResourceError or InputError.
  Written (*write)(const Excerpt&, const std::filesystem::path&);
  /// Returns the further files that are written beside this one, for so many frames. It may be
  /// null.
  Written (*side_files)(const std::filesystem::path&, std::size_t) = nullptr;
  std::string prefix;  ///< A file whose name begins so has this format too.

  bool has(unsigned trait) const { return (traits & trait) != 0; }
};

const std::vector<Format>& formats();

/// This begins the title of a file for GROMACS, Amber or VASP.
constexpr std::string_view title_mark = "Exported by Lockstep";
/// True for a file that Lockstep wrote for one of those programs.
bool is_earlier_export(const std::filesystem::path& path);

Written write_vtk_series(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_vtk_frame(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_extended_xyz(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_dcd(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_pdb(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_lammps_data(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_lammps_dump(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_poscar(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_xtc(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_trr(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_gro(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_amber_trajectory(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_amber_restart(const Excerpt& excerpt, const std::filesystem::path& path);
Written write_amber_netcdf_restart(const Excerpt& excerpt, const std::filesystem::path& path);

Written vtk_series_frames(const std::filesystem::path& path, std::size_t frames);

/// Returns the PDB text of a frame, which must have been through `align`.
std::string pdb_text(const Contents& contents, const Snapshot& frame);

/// LAMMPS refuses a mass of zero, and ASE divides by it, so a virtual site gets a tiny one.
inline double positive_mass(double mass) { return mass > 0 ? mass : 1e-6; }

}  // namespace lockstep
