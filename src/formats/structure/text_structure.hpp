// A frame of extended XYZ or of a LAMMPS dump, or the crystal of a POSCAR or a CIF. The readers
// throw LocatedError.
#pragma once

#include <filesystem>
#include <optional>

#include "core/units.hpp"
#include "formats/problems.hpp"
#include "formats/text.hpp"
#include "model/system.hpp"

namespace lockstep {

struct FrameRequest {
  std::optional<u64> frame;                 ///< From 0. Default: the last.
  std::optional<Mat3> box;                  ///< For a file with no Lattice.
  std::optional<std::array<bool, 3>> open;  ///< Whatever its pbc says.
  bool flat = false;                        ///< The third axis is open too.
  bool with_sites = false;                  ///< A mass may be zero.
  bool by_type = false;  ///< True if species are to be the file's numbers, even where it has names.
  /// True if the frame is only to be looked at. It then needs no box, has its forces and energies
  /// read, and is put in the order of its ids.
  bool for_analysis = false;
  bool first_atom_only = false;  ///< True if only the box and the kinds of columns are wanted.
};

struct TextStructure {
  System system;
  bool has_masses = false;
  bool has_velocities = false;
  /// ASE's, in ASE's units, with the mass that ASE gave each atom, or zero if that is not known.
  std::vector<std::pair<Vec3, double>> momenta;
  std::vector<double> charges;    ///< Empty if the file has none.
  std::vector<AtomLabel> labels;  ///< Likewise.
  std::string named_units;        ///< As the file names them, or empty.
  bool shuffled = false;          ///< True if the file has ids, and they do not rise.
  u64 fixed_atoms = 0;         ///< The number of atoms that the file holds still along some axis.
  std::string stray_velocity;  ///< A column that has one component of the velocity, if any.
  std::vector<std::string> warnings;

  // Only an analysis uses these.
  bool has_box = true;
  bool has_images = false;  ///< True if the positions are known to be unwrapped.
  std::optional<i64> step;
  std::optional<double> time;
  std::vector<Vec3> forces;
  std::vector<double> energies;

  /// Puts the atoms in the order of system.origin.ids. Returns an id that two atoms have, if any.
  std::optional<i64> sort_by_id();

  /// Turns the momenta into velocities, once every atom has its mass. Returns whether those
  /// masses are the ones that the momenta were for.
  bool apply_momenta(const UnitSystem& units);
  /// For a file that has velocities too: whether the two describe the same motion.
  bool momenta_agree(const UnitSystem& units) const;
};

/// The file ends within a frame, as it does while a program is still writing it.
class FrameCutShort : public LocatedError {
  using LocatedError::LocatedError;
};

/// Reads the next frame of a file, or returns nothing at its end.
using FrameReader = std::optional<TextStructure> (*)(LineReader& reader,
                                                     const FrameRequest& request);

std::optional<TextStructure> next_xyz_frame(LineReader& reader, const FrameRequest& request);
/// Atoms are in the order of their ids. Species are in the order of their types.
std::optional<TextStructure> next_dump_frame(LineReader& reader, const FrameRequest& request);

TextStructure read_lammps_dump(const std::filesystem::path& path, const FrameRequest& request);
/// A file with no names has the species "1", "2" and so on.
TextStructure read_poscar(const std::filesystem::path& path, const FrameRequest& request);

/// True if a CIF has fractional coordinates, and is not PDBx.
bool is_crystal_cif(const std::filesystem::path& path);
/// Fills the cell by its symmetry. Each data block that has atoms is a frame.
TextStructure read_crystal_cif(const std::filesystem::path& path, const FrameRequest& request);

}  // namespace lockstep
