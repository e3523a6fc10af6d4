#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/units.hpp"
#include "model/system.hpp"
#include "source/cell.hpp"
#include "source/timeline.hpp"

namespace lockstep {

/// Bits of a set. Positions are always there.
enum Field : unsigned {
  images_field = 1,
  velocities_field = 2,
  forces_field = 4,
  energies_field = 8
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

  Vec3 unwrapped(std::size_t atom) const {
    return positions[atom] + vector_of(images[atom]) * cell.box().vectors();
  }
};

/// What holds for all frames.
struct Contents {
  std::string name;  ///< For messages and titles.
  UnitSystem units;
  int dimension = 3;
  bool has_box = true;  ///< If not, the cell is one that holds the first frame.
  std::vector<std::string> species;
  std::vector<u32> species_of;
  std::vector<double> masses;  ///< Empty if they are not known.
  std::vector<Bond> bonds;
  std::vector<AtomLabel> labels;  ///< Empty if the atoms have no names.
  Timeline timeline;
  std::string deck;  ///< As run. Empty for another program's file.

  u32 atoms() const { return static_cast<u32>(species_of.size()); }
  /// The symbol of its element where that is known, and else its species.
  std::string_view element_of(std::size_t atom) const;
  double mass(std::size_t atom) const { return masses.empty() ? 1 : masses[atom]; }
};

struct AtomRange {
  u32 first = 0;
  u32 count = 0;
};

/// Frames that are read on demand. It has at least one, and at least one atom.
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

/// The atoms of these species, or all if none is named. Where atoms have labels, a name that is no
/// species may be an element, a residue or "solute". Throws InputError for an unknown one.
std::vector<u32> atoms_of_species(const Contents& contents, const std::vector<std::string>& names);

/// In fractions of the cell. Along a periodic axis it is the direction of the mean on a circle, so
/// a droplet may lie across a face.
Vec3 centre_of_mass(const Snapshot& frame, const Contents& contents, std::span<const u32> atoms);

/// Moves atoms by box vectors until no bond crosses a face. The first atom of each molecule stays.
void make_whole(Snapshot& frame, const Contents& contents);

/// Says how to get them.
[[noreturn]] void throw_missing_velocities(const Contents& contents);

/// A frame as the engine holds it, at rest.
System system_of(const Contents& contents, const Snapshot& frame);

}  // namespace lockstep
