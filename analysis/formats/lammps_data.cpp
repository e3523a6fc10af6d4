#include <fmt/format.h>

#include "cli/terminal.hpp"
#include "formats/formats.hpp"
#include "io/file.hpp"

namespace lockstep {
namespace {

std::string box_lines(const Cell& cell) {
  const Vec3 low = cell.point_at({});
  const auto& [a, b, c] = cell.box().vectors();
  return fmt::format("\n{} {} xlo xhi\n{} {} ylo yhi\n{} {} zlo zhi\n", low.x + 0.0, low.x + a.x,
                     low.y + 0.0, low.y + b.y, low.z + 0.0, low.z + c.z) +
         (cell.box().tilted() ? fmt::format("{} {} {} xy xz yz\n", b.x, c.x, c.y) : "");
}

std::string mass_lines(const Contents& contents) {
  if (contents.masses.empty()) return "";
  std::vector<double> masses(contents.species.size(), 1);
  for (u32 atom = contents.atoms(); atom-- > 0;)
    masses[contents.species_of[atom]] = contents.masses[atom];
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    if (masses[contents.species_of[atom]] == contents.masses[atom]) continue;
    warn("LAMMPS has one mass for each type, so all atoms of a species get that of the first");
    break;
  }
  std::string text = "\nMasses\n\n";
  for (std::size_t type = 0; type < masses.size(); ++type)
    text += fmt::format("{} {} # {}\n", type + 1, static_cast<float>(masses[type]),
                        contents.species[type]);
  return text;
}

std::string data_text(const Contents& contents, const Snapshot& frame) {
  const bool bonded = !contents.bonds.empty();
  std::string text = fmt::format(
      "LAMMPS data file from Lockstep, step {}, units = {}\n\n{} atoms\n{} atom types\n",
      frame.step, contents.units.name, contents.atoms(), contents.species.size());
  const auto to = std::back_inserter(text);
  if (bonded) fmt::format_to(to, "{} bonds\n1 bond types\n", contents.bonds.size());
  fmt::format_to(to, "{}{}\nAtoms # {}\n\n", box_lines(frame.cell), mass_lines(contents),
                 bonded ? "bond" : "atomic");
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    const Vec3 position = frame.positions[atom];
    const Image image = frame.images.empty() ? Image{} : frame.images[atom];
    fmt::format_to(to, "{} {}{} {:.12g} {:.12g} {:.12g} {} {} {}\n", atom + 1, bonded ? "0 " : "",
                   contents.species_of[atom] + 1, position.x, position.y, position.z, image[0],
                   image[1], image[2]);
  }
  if (!frame.velocities.empty()) text += "\nVelocities\n\n";
  for (std::size_t atom = 0; atom < frame.velocities.size(); ++atom) {
    const Vec3 velocity = frame.velocities[atom];
    fmt::format_to(to, "{} {:.9g} {:.9g} {:.9g}\n", atom + 1, velocity.x, velocity.y, velocity.z);
  }
  if (bonded) text += "\nBonds\n\n";
  for (std::size_t bond = 0; bond < contents.bonds.size(); ++bond)
    fmt::format_to(to, "{} 1 {} {}\n", bond + 1, contents.bonds[bond][0] + 1,
                   contents.bonds[bond][1] + 1);
  return text;
}

}  // namespace

Written write_lammps_data(const Excerpt& excerpt, const std::filesystem::path& path) {
  excerpt.each_frame(images_field | velocities_field, [&](Snapshot& frame) {
    align(frame, true, !excerpt.unwrapped());
    write_file(path, data_text(excerpt.contents(), frame));
  });
  return {path};
}

}  // namespace lockstep
