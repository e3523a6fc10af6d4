#include "source/trajectory.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <complex>
#include <numbers>
#include <utility>

#include "lockstep/errors.hpp"
#include "model/elements.hpp"
#include "model/selection/evaluation.hpp"
#include "model/selection/residues.hpp"

namespace lockstep {
namespace {

/// Bonds, constraints and virtual sites all hold molecules together.
Partners joined_atoms(const Contents& contents) {
  std::vector<Bond> joins = contents.bonds;
  const auto index_of = [&](u32 place) {
    if (contents.places.empty()) return place;
    const auto found = std::ranges::lower_bound(contents.places, place);
    return found != contents.places.end() && *found == place
               ? static_cast<u32>(found - contents.places.begin())
               : contents.atoms();
  };
  const auto add = [&](const std::vector<Link>& links) {
    for (const auto& [first, second] : links) {
      const Bond join = {index_of(first), index_of(second)};
      if (std::ranges::max(join) < contents.atoms()) joins.push_back(join);
    }
  };
  if (contents.setup) {
    add(contents.setup->constraints);
    add(contents.setup->sites);
  }
  // If the file does not record the parents of its sites, each is taken to follow one.
  const bool recorded = contents.setup && !contents.setup->sites.empty();
  for (u32 atom = 1; !recorded && atom < contents.masses.size(); ++atom) {
    if (contents.masses[atom] == 0) joins.push_back({atom - 1, atom});
  }
  return {joins, contents.atoms()};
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

std::vector<u32> molecules_of(const Contents& contents) {
  std::vector<u32> molecules = connected_sets(joined_atoms(contents));
  for (u32& number : molecules) ++number;
  return molecules;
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

void make_whole(Snapshot& frame, const Contents& contents) {
  const Partners partners = joined_atoms(contents);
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
