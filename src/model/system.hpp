#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/box.hpp"

namespace lockstep {

constexpr u64 most_atoms = u64{1} << 30;
constexpr std::size_t most_species = 1024;

// Within these, a mass and its reciprocal are safe in float32.
constexpr double lightest_mass = 1e-12;
constexpr double heaviest_mass = 1e12;

struct Atom {
  FixedPosition position;
  std::array<float, 3> velocity{};  ///< In the engine's frame.
  float mass = 1;
  u32 species = 0;

  bool operator==(const Atom&) const = default;
};

/// The atoms and their box, in just the precision that the engine holds them.
struct System {
  Box box;
  std::vector<std::string> species;
  std::vector<Atom> atoms;  ///< An atom's index is its id. Messages count from 1.

  /// In the user's frame.
  Vec3 velocity_of(const Atom& atom) const;
  /// From the user's frame.
  void set_velocity(Atom& atom, Vec3 velocity) const;

  /// The number of atoms of each species.
  std::vector<u64> census() const;
};

/// Throws InputError for more atoms than ids can number, and ResourceError for more than memory
/// holds.
void require_room_for_atoms(double count);

/// Copies along each box vector. Ids run through one copy after another.
System replicated(const System& system, std::array<u32, 3> copies);

/// A hash of all that the next step depends on. It does not depend on any order of the atoms.
u64 state_hash(const System& system, u64 step, u64 seed);

}  // namespace lockstep
