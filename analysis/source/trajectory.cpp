#include "source/trajectory.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <complex>
#include <numbers>
#include <utility>

#include "lockstep/errors.hpp"
#include "model/elements.hpp"
#include "model/selection/residues.hpp"

namespace lockstep {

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
                        (name == "solute" && !is_water_residue(contents.labels[atom].residue));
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

std::string residue_id(const AtomLabel& label) {
  return std::to_string(label.residue_number)
      .append(label.insertion == ' ' ? 0 : 1, label.insertion);
}

std::string chain_name(const AtomLabel& label) {
  return label.segment.empty() && label.chain != ' ' ? std::string(1, label.chain) : label.segment;
}

void wrap_into_cell(Snapshot& frame) {
  const Vec3 origin = frame.cell.fractions({});
  const auto moved = [&](std::size_t axis) {
    return frame.cell.periodic()[axis] && origin[axis] != 0;
  };
  if (!moved(0) && !moved(1) && !moved(2)) return;
  for (std::size_t atom = 0; atom < frame.positions.size(); ++atom) {
    const Vec3 place = frame.cell.fractions(frame.positions[atom]);
    // Rounding must not carry an atom from the lower face to the upper one.
    const Vec3 laps = per_axis(
        [&](std::size_t axis) { return moved(axis) ? std::floor(place[axis] + 1e-6) : 0; });
    frame.positions[atom] = frame.positions[atom] - laps * frame.cell.box().vectors();
    if (!frame.images.empty()) frame.images[atom] = image_of(vector_of(frame.images[atom]) + laps);
  }
}

void require_all_atoms(const Contents& contents, std::string_view result) {
  if (contents.places.empty()) return;
  refuse_unless(contents.anyway,
                fmt::format("{} depends on each atom's neighbours, and '{}' has only a group. Name "
                            "the run's checkpoint.h5, or run without output.trajectory.group",
                            result, contents.name));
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
