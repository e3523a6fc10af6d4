#include <fmt/ranges.h>

#include <algorithm>

#include "formats/formats.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

std::string header_of(const Contents& contents, const Snapshot& frame, bool with_numbers) {
  std::string line;
  if (contents.has_box) {
    const auto& [a, b, c] = frame.cell.box().vectors();
    line = fmt::format("Lattice=\"{}\" ",
                       fmt::join(std::array{a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z}, " "));
    if (const Vec3 origin = frame.cell.point_at({}); origin != Vec3{})
      line += fmt::format("Origin=\"{} {} {}\" ", origin.x, origin.y, origin.z);
  }
  const auto flag = [&](std::size_t axis) { return frame.cell.periodic()[axis] ? 'T' : 'F'; };
  return line +
         fmt::format(
             "Properties=species:S:1:pos:R:3{}{}{}{}{} pbc=\"{} {} {}\" Step={} Time={:.14g}",
             with_numbers ? ":Z:I:1" : "", contents.masses.empty() ? "" : ":masses:R:1",
             frame.velocities.empty() ? "" : ":velo:R:3", frame.forces.empty() ? "" : ":forces:R:3",
             frame.energies.empty() ? "" : ":energies:R:1", flag(0), flag(1), flag(2), frame.step,
             frame.time);
}

/// ASE takes only elements as species, unless a column Z stands in for them. Empty if none is
/// needed. Among elements, anything else is ASE's dummy atom.
std::vector<long> stand_in_numbers(const Contents& contents) {
  std::vector<long> numbers(contents.atoms());
  for (u32 atom = 0; atom < contents.atoms(); ++atom)
    numbers[atom] = static_cast<long>(atomic_number(contents.element_of(atom)).value_or(0));
  const auto unknown = static_cast<std::size_t>(std::ranges::count(numbers, 0));
  if (unknown == 0) return {};
  if (!contents.labels.empty() && unknown < numbers.size()) return numbers;

  std::vector<long> of_species;
  for (const std::string& name : contents.species)
    of_species.push_back(std::lround(std::clamp(parse_number(name).value_or(0), 0.0, 1e3)));
  const bool numbered = std::ranges::all_of(
      of_species, [](long number) { return element_symbol(number).has_value(); });
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    const u32 species = contents.species_of[atom];
    numbers[atom] = numbered ? of_species[species] : species % 118 + 1;
  }
  return numbers;
}

}  // namespace

Written write_extended_xyz(const Excerpt& excerpt, const std::filesystem::path& path) {
  const Contents& contents = excerpt.contents();
  const std::vector<long> numbers = stand_in_numbers(contents);
  const bool with_numbers = !numbers.empty();
  StreamedFile file(path);
  excerpt.each_frame(velocities_field | forces_field | energies_field, [&](const Snapshot& frame) {
    std::string text =
        fmt::format("{}\n{}\n", contents.atoms(), header_of(contents, frame, with_numbers));
    const auto to = std::back_inserter(text);
    const auto add = [&](const std::vector<Vec3>& vectors, u32 atom) {
      if (!vectors.empty())
        fmt::format_to(to, " {:.10g} {:.10g} {:.10g}", vectors[atom].x, vectors[atom].y,
                       vectors[atom].z);
    };
    for (u32 atom = 0; atom < contents.atoms(); ++atom) {
      text += contents.element_of(atom);
      add(frame.positions, atom);
      if (with_numbers) fmt::format_to(to, " {}", numbers[atom]);
      if (!contents.masses.empty())
        fmt::format_to(to, " {}", static_cast<float>(contents.masses[atom]));
      add(frame.velocities, atom);
      add(frame.forces, atom);
      if (!frame.energies.empty()) fmt::format_to(to, " {:.9g}", frame.energies[atom]);
      text += '\n';
    }
    file.append(text);
  });
  file.publish();
  return {path};
}

}  // namespace lockstep
