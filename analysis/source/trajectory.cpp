#include "source/trajectory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <complex>
#include <numbers>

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

Vec3 centre_of_mass(const Snapshot& frame, const Contents& contents, std::span<const u32> atoms) {
  constexpr double turn = 2 * std::numbers::pi;
  std::array<std::complex<double>, 3> on_circle{};
  Vec3 moment;
  double mass = 0;
  for (const u32 atom : atoms) {
    const Vec3 place = frame.cell.fractions(frame.positions[atom]);
    for (std::size_t axis = 0; axis < 3; ++axis)
      on_circle[axis] += std::polar(contents.mass(atom), turn * place[axis]);
    moment += contents.mass(atom) * place;
    mass += contents.mass(atom);
  }
  return per_axis([&](std::size_t axis) {
    return frame.cell.periodic()[axis] || mass == 0 ? std::arg(on_circle[axis]) / turn
                                                    : moment[axis] / mass;
  });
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
