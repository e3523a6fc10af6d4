#include "source/trajectory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"

namespace lockstep {

std::vector<u32> atoms_of_species(const Contents& contents, const std::vector<std::string>& names) {
  std::vector<bool> wanted(contents.species.size(), names.empty());
  for (const std::string& name : names) {
    const auto found = std::ranges::find(contents.species, name);
    if (found == contents.species.end()) {
      throw InputError(fmt::format("there is no species '{}' in '{}'. It has: {}", name,
                                   contents.name, fmt::join(contents.species, ", ")));
    }
    wanted[static_cast<std::size_t>(found - contents.species.begin())] = true;
  }
  std::vector<u32> atoms;
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    if (wanted[contents.species_of[atom]]) atoms.push_back(atom);
  }
  if (atoms.empty())
    throw InputError(fmt::format("'{}' has no atom of that species", contents.name));
  return atoms;
}

void throw_missing_velocities(const Contents& contents) {
  throw InputError(fmt::format(
      "this needs velocities, which '{}' lacks{}", contents.name,
      contents.deck.empty() ? "" : ". Run with output.trajectory.fields: [position, velocity]"));
}

System system_of(const Contents& contents, const Snapshot& frame) {
  System system{frame.cell.box(), contents.species, {}};
  system.atoms.reserve(contents.atoms());
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    system.atoms.push_back({.position = system.box.locate(frame.positions[atom]),
                            .mass = static_cast<float>(contents.mass(atom)),
                            .species = contents.species_of[atom]});
  }
  return system;
}

}  // namespace lockstep
