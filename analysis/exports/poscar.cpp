#include <fmt/ranges.h>

#include <map>

#include "cli/terminal.hpp"
#include "exports/exports.hpp"
#include "formats/file.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

std::string poscar_line(Vec3 v) {
  return fmt::format(" {:20.14f} {:20.14f} {:20.14f}\n", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

}  // namespace

// VASP takes one block of atoms for each element, and a right-handed cell with a corner at zero.
Written write_poscar(const Excerpt& excerpt, const std::filesystem::path& path) {
  const Contents& contents = excerpt.contents();
  std::vector<std::string_view> names;
  std::map<std::string_view, std::vector<u32>> blocks;
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    std::vector<u32>& block = blocks[contents.element_of(atom)];
    if (block.empty()) names.push_back(contents.element_of(atom));
    block.push_back(atom);
  }
  std::vector<std::size_t> counts;
  std::vector<u32> order;
  for (const std::string_view name : names) {
    counts.push_back(blocks[name].size());
    order.insert(order.end(), blocks[name].begin(), blocks[name].end());
  }
  if (!std::ranges::is_sorted(order))
    say(stderr, "A POSCAR lists the atoms of each element together, so their order changes.\n");
  // Readers take a line that begins with a number for the counts.
  const bool named = std::ranges::none_of(
      names, [](std::string_view name) { return name.find_first_of("0123456789") == 0; });
  if (!named)
    warn(fmt::format("the species {} are not names, so the file has none", fmt::join(names, ", ")));

  const unsigned fields =
      is_physical(contents.units) ? excerpt.in_all_frames(velocities_field, "velocities") : 0;
  excerpt.each_frame(fields, [&](Snapshot& frame) {
    if (determinant(frame.cell.box().vectors()) < 0) align(frame, any_tilt, !excerpt.unwrapped());
    std::string text = fmt::format("{}, step {}\n1.0\n", title_mark, frame.step);
    for (const Vec3& vector : frame.cell.box().vectors()) text += poscar_line(vector);
    if (named) text += fmt::format("{}\n", fmt::join(names, " "));
    text += fmt::format("{}\nDirect\n", fmt::join(counts, " "));
    for (const u32 atom : order) text += poscar_line(frame.cell.fractions(frame.positions[atom]));
    if (!at_rest(frame.velocities)) {
      const double femtosecond = contents.units.convert(1, "fs", Dimension::time);
      text += "Cartesian\n";
      for (const u32 atom : order) text += poscar_line(femtosecond * frame.velocities[atom]);
    }
    write_file(path, text);
  });
  return {path};
}

}  // namespace lockstep
