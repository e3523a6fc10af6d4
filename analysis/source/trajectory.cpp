#include "source/trajectory.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <complex>
#include <numbers>

#include "lockstep/errors.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

bool is_solvent(const AtomLabel& label) {
  constexpr std::array<std::string_view, 6> waters = {"HOH", "WAT", "SOL", "TIP3", "TIP4", "SPC"};
  return std::ranges::count(waters, label.residue) > 0;
}

}  // namespace

std::vector<u32> atoms_of_species(const Contents& contents, const std::vector<std::string>& names) {
  std::vector<bool> wanted(contents.atoms(), names.empty());
  const auto choose = [&](auto fits) {
    bool any = false;
    for (u32 atom = 0; atom < contents.atoms(); ++atom) {
      if (fits(atom)) wanted[atom] = any = true;
    }
    return any;
  };
  for (const std::string& name : names) {
    const auto species = std::ranges::find(contents.species, name) - contents.species.begin();
    if (species < std::ssize(contents.species)) {
      choose([&](u32 atom) { return contents.species_of[atom] == species; });
    } else if (contents.labels.empty() || !choose([&](u32 atom) {
                 return contents.element_of(atom) == name ||
                        contents.labels[atom].residue == name ||
                        (name == "solute" && !is_solvent(contents.labels[atom]));
               })) {
      throw InputError(fmt::format("there is no species{} '{}' in '{}'. It has: {}",
                                   contents.labels.empty() ? "" : ", element or residue", name,
                                   contents.name, fmt::join(contents.species, ", ")));
    }
  }
  std::vector<u32> atoms;
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    if (wanted[atom]) atoms.push_back(atom);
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

std::string_view Contents::element_of(std::size_t atom) const {
  return element_symbol(labels.empty() ? 0 : labels[atom].element)
      .value_or(species[species_of[atom]]);
}

void make_whole(Snapshot& frame, const Contents& contents) {
  std::vector<Bond> joins = contents.bonds;
  // A virtual site has no bond, and follows its parents.
  for (u32 atom = 1; atom < contents.masses.size(); ++atom) {
    if (contents.masses[atom] == 0) joins.push_back({atom - 1, atom});
  }
  const std::vector<std::vector<u32>> partners = partners_of(joins, contents.atoms());
  const Mat3& vectors = frame.cell.box().vectors();
  const Mat3 reciprocal = reciprocal_of(vectors);
  std::vector<bool> placed(contents.atoms());
  for (u32 first = 0; first < contents.atoms(); ++first) {
    for (std::vector<u32> open = {first}; !open.empty();) {
      const u32 atom = open.back();
      open.pop_back();
      placed[atom] = true;
      for (const u32 other : partners[atom]) {
        if (placed[other]) continue;
        const Vec3 gap = reciprocal * (frame.positions[other] - frame.positions[atom]);
        const Vec3 laps = per_axis([&](std::size_t axis) {
          return frame.cell.periodic()[axis] ? std::round(gap[axis]) : 0;
        });
        frame.positions[other] = frame.positions[other] - laps * vectors;
        open.push_back(other);
      }
    }
  }
  frame.images.clear();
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
