#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/box.hpp"
#include "core/strain.hpp"
#include "model/protocol_state.hpp"
#include "model/topology.hpp"

namespace lockstep {

constexpr u64 most_atoms = u64{1} << 30;
constexpr std::size_t most_species = 1024;

// Within these, a mass and its reciprocal are safe in float32.
constexpr double lightest_mass = 1e-12;
constexpr double heaviest_mass = 1e12;

struct Atom {
  FixedPosition position;
  std::array<float, 3> velocity{};  ///< In the engine's frame.
  float mass = 1;                   ///< Zero for a virtual site.
  u32 species = 0;

  bool operator==(const Atom&) const = default;
};

/// Along an open axis the box is only padding around the atoms, which model/reshape.hpp fits.
struct Boundary {
  std::array<bool, 3> open{};
  bool flat = false;                         ///< Two dimensions. The third axis is then open.
  std::array<double, 3> offset{};            ///< Of the box's corner, in box vectors.
  std::array<double, 3> filled = {1, 1, 1};  ///< The part of each vector that counts as volume.
  std::array<u32, 3> margin{};               ///< In 2^-32 of a vector: how near a face is too near.

  int dimension() const { return flat ? 2 : 3; }
  double volume_share() const { return filled[0] * filled[1] * filled[2]; }
  bool operator==(const Boundary&) const = default;
};

/// What a deck's regions and ids refer to. No step depends on it, and stored structures keep it.
struct Origin {
  Vec3 corner;           ///< Of the box as it was given, in box vectors.
  std::vector<i64> ids;  ///< The file's, rising. Empty if the atoms count from 1.

  bool operator==(const Origin&) const = default;
};

/// The atoms and their box, in just the precision that the engine holds them.
struct System {
  Box box;
  std::vector<std::string> species;
  std::vector<Atom> atoms;  ///< An atom's index is its id.

  Boundary boundary;
  /// By id, a bit for each group of the atom. Bit 0 is all atoms. Empty if there are no others.
  std::vector<u32> groups;
  ExtendedState extended;
  /// Null with no molecules and no charges. It comes from the deck, and no checkpoint has it.
  std::shared_ptr<const Topology> topology;
  Origin origin;
  /// The step alone does not tell, since some stages take none. It stays zero in a plain model.
  u64 stages_begun = 0;

  /// What messages call an atom.
  i64 number_of(std::size_t id) const {
    return id < origin.ids.size() ? origin.ids[id] : static_cast<i64>(id) + 1;
  }

  /// An empty one in the place of none.
  const Topology& molecules() const;
  /// Without the padding. In two dimensions it is the area.
  double volume() const { return box.volume() * boundary.volume_share(); }
  /// A mesh keeps the points that suit the box at the start of its stage.
  Box mesh_box() const {
    const std::optional<UpperTriangular> at_start = extended.first(state_keys::stage_box);
    return at_start ? box.reshaped(vectors_of(*at_start)) : box;
  }
  u32 groups_of(std::size_t id) const { return groups.empty() ? 1 : groups[id]; }
  /// The ids of a group's atoms, in ascending order.
  std::vector<u32> ids_in(u32 group) const {
    std::vector<u32> ids;
    for (u32 id = 0; id < atoms.size(); ++id) {
      if ((groups_of(id) >> group & 1) != 0) ids.push_back(id);
    }
    return ids;
  }
  /// In box vectors from the origin, wrapped along periodic axes.
  Vec3 coordinates_of(const FixedPosition& position) const;
  Vec3 place_of(const Atom& atom) const { return coordinates_of(atom.position) * box.vectors(); }
  /// A copy of all but the atoms.
  System without_atoms() const {
    return {box, species, {}, boundary, groups, extended, topology, origin, stages_begun};
  }

  /// By a vector in the user's frame, which is short against the box.
  void shift(FixedPosition& position, Vec3 by) const;
  /// In the user's frame, from b to the nearest image of a.
  Vec3 separation(u32 a, u32 b) const {
    return box.separation(atoms[a].position, atoms[b].position);
  }

  /// In the user's frame.
  Vec3 velocity_of(const Atom& atom) const;
  /// From the user's frame.
  void set_velocity(Atom& atom, Vec3 velocity) const;

  /// True if no atom has a velocity.
  bool at_rest() const;
  /// The number of atoms of each species.
  std::vector<u64> species_counts() const;
};

/// This is what the ranks after the first know of a system. The atoms, their numbers in a file,
/// their restraint_positions and the topology do not travel.
void carry(Wire& wire, System& system);

/// Throws InputError for more atoms than ids can number, and ResourceError for more than memory
/// holds.
void require_room_for_atoms(double count);

/// Copies along each box vector. Ids run through one copy after another.
System replicated(const System& system, std::array<u32, 3> copies);

/// A hash of all that the next step depends on. It does not depend on any order of the atoms.
u64 state_hash(const System& system, u64 step, u64 seed);

}  // namespace lockstep
