// Even samples of directions and of atoms.
#pragma once

#include <numbers>
#include <vector>

#include "core/integers.hpp"
#include "core/vector.hpp"

namespace lockstep {

/// Returns unit vectors that are spread evenly over the upper half of a sphere, or in two
/// dimensions over half a circle.
inline std::vector<Vec3> hemisphere_directions(int count = 100, int dimension = 3) {
  std::vector<Vec3> directions;
  for (int index = 0; index < count; ++index) {
    const double part = (index + 0.5) / count;
    const double z = dimension == 2 ? 0 : part;
    const double angle = std::numbers::pi * (dimension == 2 ? part : 2 * std::numbers::phi * index);
    const double across = std::sqrt(1 - z * z);
    directions.push_back({across * std::cos(angle), across * std::sin(angle), z});
  }
  return directions;
}

/// Returns the index of an atom to sample. Multiples of the golden ratio do not coincide with any
/// period of a lattice.
inline u32 probe_atom(std::size_t probe, std::size_t atoms) {
  const double place = std::fmod(static_cast<double>(probe) * std::numbers::phi, 1.0);
  return static_cast<u32>(place * static_cast<double>(atoms));
}

/// Returns the indices of at most so many of the atoms.
inline std::vector<u32> probe_atoms(std::size_t atoms, std::size_t most) {
  std::vector<u32> probes(std::min(atoms, most));
  for (u32 probe = 0; probe < probes.size(); ++probe)
    probes[probe] = atoms > most ? probe_atom(probe, atoms) : probe;
  return probes;
}

}  // namespace lockstep
