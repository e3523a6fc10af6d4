#include <fmt/format.h>

#include "cli/output_mark.hpp"
#include "exports/exports.hpp"
#include "exports/lammps_types.hpp"
#include "formats/file.hpp"

namespace lockstep {
namespace {

std::string box_lines(const Cell& cell) {
  const Vec3 low = cell.point_at({});
  const auto& [a, b, c] = cell.box().vectors();
  return fmt::format("\n{} {} xlo xhi\n{} {} ylo yhi\n{} {} zlo zhi\n", low.x + 0.0, low.x + a.x,
                     low.y + 0.0, low.y + b.y, low.z + 0.0, low.z + c.z) +
         (cell.box().tilted() ? fmt::format("{} {} {} xy xz yz\n", b.x, c.x, c.y) : "");
}

std::string data_header(const Contents& contents, const Snapshot& frame, const LammpsTypes& types) {
  const auto kind = [&](std::size_t axis) { return frame.cell.periodic()[axis] ? 'p' : 's'; };
  std::string text = fmt::format(
      "{}step {}, boundary {} {} {}, dimension {}, units = {}\n\n{} atoms\n{} atom types\n",
      marks::lammps, frame.step, kind(0), kind(1), contents.dimension == 2 ? 'p' : kind(2),
      contents.dimension, contents.units.name, contents.atoms(), types.atom_types.size());
  for (std::size_t family = 0; family < types.terms.size(); ++family) {
    if (types.term_types[family] > 0)
      text += fmt::format("{0} {1}s\n{2} {1} types\n", types.terms[family].size(),
                          family_names[family], types.term_types[family]);
  }
  return text + box_lines(frame.cell);
}

std::string mass_lines(const Contents& contents, const LammpsTypes& types) {
  if (contents.masses.empty()) return "";
  std::string text = "\nMasses\n\n";
  for (std::size_t type = 0; type < types.atom_types.size(); ++type) {
    const auto [species, mass] = types.atom_types[type];
    text += fmt::format("{} {} # {}\n", type + 1, static_cast<float>(positive_mass(mass)),
                        contents.species[species]);
  }
  return text;
}

std::string atom_lines(const Contents& contents, const Snapshot& frame, const LammpsTypes& types) {
  const bool charged = !contents.charges.empty();
  const bool beyond_bonds = types.term_types[1] + types.term_types[2] + types.term_types[3] > 0;
  std::string text =
      fmt::format("\nAtoms # {}\n\n", types.molecules.empty() ? (charged ? "charge" : "atomic")
                                      : charged               ? "full"
                                      : beyond_bonds          ? "molecular"
                                                              : "bond");
  const auto to = std::back_inserter(text);
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    const Vec3 position = frame.positions[atom];
    const Image image = frame.images.empty() ? Image{} : frame.images[atom];
    fmt::format_to(to, "{} ", contents.ids[atom]);
    if (!types.molecules.empty()) fmt::format_to(to, "{} ", types.molecules[atom]);
    fmt::format_to(to, "{} ", types.type_of[atom] + 1);
    if (charged) fmt::format_to(to, "{} ", contents.charges[atom]);
    fmt::format_to(to, "{:.12g} {:.12g} {:.12g} {} {} {}\n", position.x, position.y, position.z,
                   image[0], image[1], image[2]);
  }
  if (!frame.velocities.empty()) text += "\nVelocities\n\n";
  for (std::size_t atom = 0; atom < frame.velocities.size(); ++atom) {
    const Vec3 velocity = frame.velocities[atom];
    fmt::format_to(to, "{} {:.9g} {:.9g} {:.9g}\n", contents.ids[atom], velocity.x, velocity.y,
                   velocity.z);
  }
  return text;
}

std::string term_lines(const Contents& contents, const LammpsTypes& types) {
  constexpr std::array headings = {"Bonds", "Angles", "Dihedrals", "Impropers"};
  std::string text;
  const auto to = std::back_inserter(text);
  for (std::size_t family = 0; family < headings.size(); ++family) {
    if (!types.terms[family].empty()) fmt::format_to(to, "\n{}\n\n", headings[family]);
    for (std::size_t number = 0; const BondedTerm& term : types.terms[family]) {
      fmt::format_to(to, "{} {}", ++number, term.type);
      for (const u32 atom : term.atoms()) fmt::format_to(to, " {}", contents.ids[atom]);
      text += '\n';
    }
  }
  return text;
}

}  // namespace

Written write_lammps_data(const Excerpt& excerpt, const std::filesystem::path& path) {
  const Contents& contents = excerpt.contents();
  const LammpsTypes types(excerpt);
  excerpt.each_frame(images_field | velocities_field, [&](Snapshot& frame) {
    // A tilt of exactly half an edge is not flipped.
    align(frame, 0.5 + 1e-9, !excerpt.unwrapped());
    write_file(path, data_header(contents, frame, types) + mass_lines(contents, types) +
                         types.sections + atom_lines(contents, frame, types) +
                         term_lines(contents, types));
  });
  return {path};
}

}  // namespace lockstep
