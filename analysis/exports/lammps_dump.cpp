// The header has only the nine lines that every reader of dumps expects, and so no units or times.
#include <fmt/format.h>

#include "cli/output_mark.hpp"
#include "exports/exports.hpp"
#include "exports/lammps_types.hpp"
#include "formats/file.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

/// The bounds of a tilted box are those of the orthogonal box that holds it.
std::string dump_bounds(const Contents& contents, const Cell& cell) {
  const auto& [a, b, c] = cell.box().vectors();
  const auto [least_x, most_x] = std::minmax({0.0, b.x, c.x, b.x + c.x});
  const Vec3 low = cell.point_at({}) + Vec3{least_x, std::min(0.0, c.y), 0};
  const Vec3 high = cell.point_at({}) + Vec3{a.x + most_x, b.y + std::max(0.0, c.y), c.z};
  std::string heading = cell.box().tilted() ? "ITEM: BOX BOUNDS xy xz yz" : "ITEM: BOX BOUNDS";
  std::string rows;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    heading += cell.periodic()[axis] || (axis == 2 && contents.dimension == 2) ? " pp" : " ss";
    rows += fmt::format("\n{} {}", low[axis] + 0.0, high[axis]);
    if (cell.box().tilted()) rows += fmt::format(" {}", Vec3{b.x, c.x, c.y}[axis]);
  }
  return heading + rows;
}

std::string dump_atoms(const Excerpt& excerpt, const Snapshot& frame,
                       const std::vector<u32>& type_of, bool with_elements) {
  const Contents& contents = excerpt.contents();
  const auto named = [](bool present, const char* columns) { return present ? columns : ""; };
  std::string text = fmt::format(
      "ITEM: ATOMS id type{}{}{}{} {}{}{}{}{}\n", named(with_elements, " element"),
      named(!excerpt.molecules().empty(), " mol"), named(!contents.masses.empty(), " mass"),
      named(!contents.charges.empty(), " q"), excerpt.unwrapped() ? "xu yu zu" : "x y z",
      named(!frame.images.empty(), " ix iy iz"), named(!frame.velocities.empty(), " vx vy vz"),
      named(!frame.forces.empty(), " fx fy fz"), named(!frame.energies.empty(), " c_pe"));
  for (const DerivedField& field : frame.derived) text.insert(text.size() - 1, " " + field.name);
  const auto to = std::back_inserter(text);
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    fmt::format_to(to, "{} {}", contents.ids[atom], type_of[atom] + 1);
    if (with_elements) fmt::format_to(to, " {}", contents.element_of(atom));
    if (!excerpt.molecules().empty()) fmt::format_to(to, " {}", excerpt.molecules()[atom]);
    if (!contents.masses.empty())
      fmt::format_to(to, " {}", static_cast<float>(positive_mass(contents.masses[atom])));
    if (!contents.charges.empty()) fmt::format_to(to, " {}", contents.charges[atom]);
    const auto add = [&](Vec3 v) { fmt::format_to(to, " {:.10g} {:.10g} {:.10g}", v.x, v.y, v.z); };
    add(frame.positions[atom]);
    if (!frame.images.empty()) add(vector_of(frame.images[atom]));
    if (!frame.velocities.empty()) add(frame.velocities[atom]);
    if (!frame.forces.empty()) add(frame.forces[atom]);
    if (!frame.energies.empty()) fmt::format_to(to, " {:.9g}", frame.energies[atom]);
    for (const DerivedField& field : frame.derived)
      fmt::format_to(to, " {}", static_cast<float>(field.values[atom]));
    text += '\n';
  }
  return text;
}

}  // namespace

Written write_lammps_dump(const Excerpt& excerpt, const std::filesystem::path& path) {
  const Contents& contents = excerpt.contents();
  const std::vector<u32> type_of = LammpsTypes::of_atoms(contents).type_of;
  // ASE refuses a name in this column that is not an element.
  bool with_elements = true;
  for (u32 atom = 0; atom < contents.atoms(); ++atom)
    with_elements = with_elements && atomic_number(contents.element_of(atom));
  StreamedFile file(path);
  const unsigned fields =
      (excerpt.unwrapped() ? 0 : excerpt.in_all_frames(images_field, "images")) |
      excerpt.in_all_frames(velocities_field, "velocities") |
      excerpt.in_all_frames(forces_field, "forces") |
      excerpt.in_all_frames(energies_field, "energies");
  excerpt.each_frame(fields, [&](Snapshot& frame) {
    if (excerpt.unwrapped()) frame.images.clear();
    align(frame, any_tilt, !excerpt.unwrapped());
    file.append(fmt::format("ITEM: TIMESTEP\n{}{}{}\n{}\n{}", frame.step, marks::dump,
                            contents.atoms(), dump_bounds(contents, frame.cell),
                            dump_atoms(excerpt, frame, type_of, with_elements)));
  });
  file.publish();
  return {path};
}

}  // namespace lockstep
