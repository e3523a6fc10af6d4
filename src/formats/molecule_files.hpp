// The files of molecular programs. Readers throw LocatedError where they cannot go on, and tell
// `problems` of what they refuse but can read past.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "core/units.hpp"
#include "formats/problems.hpp"
#include "formats/topology/provenance.hpp"
#include "model/state_b.hpp"
#include "model/system.hpp"

namespace lockstep {

/// In angstroms and picoseconds.
struct Coordinates {
  std::vector<Vec3> positions;
  std::vector<Vec3> velocities;  ///< May be empty.
  std::optional<Mat3> box;
  std::vector<AtomLabel> labels;     ///< May be empty.
  std::vector<std::string> species;  ///< Of each atom, if there are labels.
};

// With no `frame`, these take the last.
Coordinates read_gro(const std::filesystem::path& path, std::optional<u64> frame,
                     Problems& problems);
Coordinates read_pdb(const std::filesystem::path& path, std::optional<u64> frame,
                     Problems& problems);
Coordinates read_pdbx(const std::filesystem::path& path, std::optional<u64> frame,
                      Problems& problems);
// These have only one frame.
/// CHARMM's coordinates, or else an Amber restart, which can have the same extension.
Coordinates read_crd(const std::filesystem::path& path, std::optional<u64> frame,
                     Problems& problems);
Coordinates read_openmm_state(const std::filesystem::path& path, std::optional<u64> frame,
                              Problems& problems);
/// Text or NetCDF.
Coordinates read_amber_restart(const std::filesystem::path& path, Problems& problems);

/// From three lengths and three angles in degrees. Throws InputError if they make no cell.
Mat3 cell_from(Vec3 lengths, Vec3 angles);

/// All but the places of the atoms, in the deck's units.
struct TopologyFile {
  std::vector<std::string> species;
  std::vector<u32> species_of;
  std::vector<double> masses;
  Topology topology;
  bool settles = false;  ///< Its water is rigid, and has no terms to be otherwise.
  std::vector<std::string> unused_defines;
  Provenance provenance;
  /// What an Amber topology says of the box that it was prepared in.
  enum class Cell { unknown, periodic, octahedron } cell = Cell::unknown;
  /// True if it looks like the work of ParmEd, which leaves out the terms that it cannot write.
  bool converted = false;
  StateB state_b;
};

/// Whether the file begins as an Amber topology does.
bool is_prmtop(const std::filesystem::path& path);
/// `atoms` is the count of the structure, which limits the size of the file.
TopologyFile read_prmtop(const std::filesystem::path& path, std::size_t atoms,
                         const UnitSystem& units, Problems& problems);

bool is_psf(const std::filesystem::path& path);
/// `parameters` are CHARMM's prm, str and rtf files. Later ones override earlier ones.
TopologyFile read_psf(const std::filesystem::path& path,
                      const std::vector<std::filesystem::path>& parameters, std::size_t atoms,
                      const UnitSystem& units, Problems& problems);

/// What an OpenMM System says that other programs leave to their input. Lengths are in angstroms.
struct OpenmmSettings {
  Location where;  ///< Of its first nonbonded force.
  std::optional<double> cutoff, switch_from;
  std::optional<Mat3> box;  ///< The default one, if the forces are periodic.
  bool tail = false;
  bool c4_tail = false;  ///< True if the r^-4 term of 12-6-4 ions has a tail correction.
  std::optional<double> reaction_field;  ///< Its dielectric constant, if the charges have one.
  std::optional<double> ewald_tolerance, alpha;
  std::array<u32, 3> mesh{};  ///< It goes with `alpha`.
  /// The names of the forces that act on the dynamics, by the key of a stage that does the same.
  std::map<std::string, std::string> couplings;
};

bool is_xml(const std::filesystem::path& path);
OpenmmSettings read_openmm_settings(const std::filesystem::path& path);
/// A System has no names, so it takes the structure's `labels` if there are any. `state` is the
/// structure, if that is a State.
TopologyFile read_openmm_system(const std::filesystem::path& path,
                                const std::optional<std::filesystem::path>& state,
                                const std::vector<AtomLabel>& labels, const UnitSystem& units);

struct GromacsOptions {
  std::vector<std::filesystem::path> folders;  ///< To look for included files in, before GMXLIB's.
  std::vector<std::string> defines;            ///< NAME or NAME=value.
  std::size_t atoms = 0;  ///< Of the structure. The topology may not have more.
  bool state_b = false;   ///< True if that is to be read.
};
TopologyFile read_gromacs_topology(const std::filesystem::path& path, const GromacsOptions& options,
                                   const UnitSystem& units, Problems& problems);

/// For each atom, whether it is in this group of a GROMACS index file.
std::vector<bool> read_index_group(const std::filesystem::path& path, const std::string& name,
                                   std::size_t atoms);

/// The index of a name, which is added if it is new. Throws InputError past the limit of species.
u32 species_number(std::vector<std::string>& species, std::string_view name);

}  // namespace lockstep
