#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/units.hpp"
#include "formats/trajectory/h5md_writer.hpp"
#include "model/system.hpp"
#include "source/cell.hpp"
#include "source/timeline.hpp"

namespace lockstep {

/// Each field is a bit of a set. Positions are always read.
enum Field : unsigned {
  images_field = 1,
  velocities_field = 2,
  forces_field = 4,
  energies_field = 8,
  stresses_field = 16
};

using Image = std::array<i32, 3>;
using Bond = std::array<u32, 2>;

inline Vec3 vector_of(const Image& image) {
  return per_axis([&](std::size_t axis) { return static_cast<double>(image[axis]); });
}

inline Image image_of(Vec3 laps) {
  const auto along = [&](std::size_t axis) {
    return static_cast<i32>(std::clamp(laps[axis], -0x1p30, 0x1p30));
  };
  return {along(0), along(1), along(2)};
}

/// Keeps the values with these indices. An empty list of values stays empty.
template <class Value, class Index>
void keep_only(std::vector<Value>& values, const std::vector<Index>& rising) {
  if (values.empty()) return;
  for (std::size_t index = 0; index < rising.size(); ++index) values[index] = values[rising[index]];
  values.resize(rising.size());
}

/// A number for each atom, which an analysis has added to a frame for an export.
struct DerivedField {
  std::string name;
  std::vector<double> values;
  bool whole = false;  ///< True if the numbers are integers.
};

/// One frame. A field is empty if it was not asked for, or if this frame lacks it.
struct Snapshot {
  i64 step = 0;
  double time = 0;
  Cell cell;
  std::vector<Vec3> positions;
  std::vector<Image> images;
  std::vector<Vec3> velocities;
  std::vector<Vec3> forces;
  std::vector<double> energies;
  std::vector<Mat3> stresses;  ///< Each stress is multiplied by a volume.
  std::vector<DerivedField> derived;

  Vec3 unwrapped(std::size_t atom) const {
    return positions[atom] + vector_of(images[atom]) * cell.box().vectors();
  }
  /// Puts the images into the positions.
  void unwrap() {
    for (std::size_t atom = 0; atom < positions.size(); ++atom) positions[atom] = unwrapped(atom);
    images.clear();
  }
};

/// What a run's degrees of freedom and its volume depend on.
struct Setup {
  Vec3 extent;                    ///< Along each open axis, this length counts for the volume.
  std::vector<u32> groups;        ///< Each atom has a bit for each of its groups, if there are any.
  std::vector<Link> constraints;  ///< Their ends are indices into the whole system.
  std::vector<Link> sites;  ///< Each virtual site is linked to each of its parents in that way.
  std::vector<HeldAxes> restraints;  ///< Their ids are such indices too.
};

/// What holds for all frames.
struct Contents {
  std::string name;  ///< Messages and titles use this name.
  UnitSystem units;
  int dimension = 3;
  bool has_box = true;  ///< With no box, the cell is one that holds the first frame.
  std::vector<std::string> species;
  std::vector<u32> species_of;
  std::vector<double> masses;  ///< This is empty if the masses are not known.
  std::vector<Bond> bonds;
  std::vector<AtomLabel> labels;  ///< This is empty if the atoms have no names.
  Timeline timeline;
  std::string deck;  ///< This is the deck as it was run, or empty for another program's file.
  std::vector<double> charges;  ///< This is empty if there are no charges.
  std::vector<i64> ids;     ///< These are the user's numbers, ascending, unless atoms count from 1.
  std::vector<u32> places;  ///< If the file has only a group, these are its indices in the system.
  std::optional<Setup> setup;  ///< If the file has no setup, `setup_of` finds it.
  std::string checkpoint;      ///< This is the path of the run's checkpoint, or empty.
  /// This says why a checkpoint's bonds and charges are unknown, if so.
  std::string lost_topology;
  bool starts_with_drift = false;  ///< True if the run may begin with a net momentum.
  bool stops_drift = false;  ///< True if a stage that conserves momentum drops that of the last.
  bool anyway = false;       ///< True if the user wants even a result that cannot be trusted.

  i64 number_of(std::size_t atom) const {
    return ids.empty() ? static_cast<i64>(atom) + 1 : ids[atom];
  }
  u32 atoms() const { return static_cast<u32>(species_of.size()); }
  /// Returns the symbol of an atom's element if that is known, and otherwise its species.
  std::string_view element_of(std::size_t atom) const;
  double mass(std::size_t atom) const { return masses.empty() ? 1 : masses[atom]; }
};

struct AtomRange {
  u32 first = 0;
  u32 count = 0;
};

/// A trajectory reads its frames on demand. It has at least one frame and one atom.
class Trajectory {
 public:
  virtual ~Trajectory() = default;

  const Contents& contents() const { return contents_; }
  virtual bool has(Field field, u64 frame) const = 0;
  virtual Cell cell(u64 frame) const = 0;

  /// `fields` is a set of Field. Throws InputError for a frame that is damaged.
  Snapshot read(u64 frame, unsigned fields = 0, std::optional<AtomRange> atoms = {}) const {
    return read_atoms(frame, fields, atoms.value_or(AtomRange{0, contents_.atoms()}));
  }

 protected:
  virtual Snapshot read_atoms(u64 frame, unsigned fields, AtomRange atoms) const = 0;

  Contents contents_;
};

/// Returns the atoms of these species, or all atoms if none is named. If the atoms have labels, a
/// name that is not a species may be an element, a residue or "solute". Throws InputError for an
/// unknown name.
std::vector<u32> atoms_of_species(const Contents& contents, const std::vector<std::string>& names);

/// Returns the centre of mass in fractions of the cell. Along a periodic axis it is the circular
/// mean, so a droplet may lie across a face.
Vec3 centre_of_mass(const Snapshot& frame, const Contents& contents, std::span<const u32> atoms);

/// Returns a residue's number with its insertion code.
std::string residue_id(const AtomLabel& label);
/// Returns the segment, or else the chain, or else nothing.
std::string chain_name(const AtomLabel& label);

/// The engine wraps atoms into a box at the origin. This wraps them into the frame's own cell.
void wrap_into_cell(Snapshot& frame);

/// Refuses a result that needs each atom's neighbours, if the file has only a group.
void require_all_atoms(const Contents& contents, std::string_view result);

/// The error says how to get a trajectory with velocities.
[[noreturn]] void throw_missing_velocities(const Contents& contents);

/// Converts a frame to the engine's form, with the atoms at rest.
System system_of(const Contents& contents, const Snapshot& frame);

}  // namespace lockstep
