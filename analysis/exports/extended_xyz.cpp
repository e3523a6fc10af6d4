#include "formats/structure/extended_xyz.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "cli/output_mark.hpp"
#include "exports/exports.hpp"
#include "formats/file.hpp"
#include "formats/text.hpp"
#include "model/elements.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

struct XyzColumn {
  std::string property;
  std::function<void(std::string& text, u32 atom)> append;
};

/// Molecules are read back with their topology, so they can go by their elements. Other atoms need
/// their species.
std::string_view xyz_species(const Excerpt& excerpt, u32 atom) {
  const Contents& contents = excerpt.contents();
  return excerpt.molecules().empty() ? contents.species[contents.species_of[atom]]
                                     : contents.element_of(atom);
}

/// ASE takes only elements as species, unless a column Z stands in for them. This returns that
/// column, or nothing if none is needed. In a file with elements, any other species becomes ASE's
/// dummy atom.
std::vector<long> stand_in_numbers(const Excerpt& excerpt) {
  const Contents& contents = excerpt.contents();
  std::vector<long> numbers(contents.atoms());
  bool needed = false;
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    numbers[atom] = atomic_number(contents.element_of(atom)).value_or(0);
    needed = needed || !atomic_number(xyz_species(excerpt, atom));
  }
  if (!needed) return {};
  if (!contents.labels.empty() && std::ranges::max(numbers) > 0) return numbers;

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

/// The names of the columns are ASE's or OVITO's, where those have one.
std::vector<XyzColumn> xyz_columns(const Excerpt& excerpt, const Snapshot& frame,
                                   const std::vector<long>& numbers) {
  const Contents& contents = excerpt.contents();
  std::vector<XyzColumn> columns;
  const auto add = [&](bool present, const std::string& property, auto value) {
    if (!present) return;
    columns.push_back(
        {property, [value](std::string& text, u32 atom) {
           using Value = decltype(value(atom));
           const auto to = std::back_inserter(text);
           if constexpr (std::is_same_v<Value, Vec3>) {
             const Vec3 vector = value(atom);
             fmt::format_to(to, "{:.10g} {:.10g} {:.10g}", vector.x, vector.y, vector.z);
           } else if constexpr (std::is_same_v<Value, Mat3>) {
             const auto [x, y, z] = value(atom);
             fmt::format_to(
                 to, "{:.9g}",
                 fmt::join(std::array{x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z}, " "));
           } else if constexpr (std::is_arithmetic_v<Value>) {
             fmt::format_to(to, "{}", value(atom));
           } else {
             std::ranges::replace_copy(value(atom), to, ' ', '_');
           }
         }});
  };
  const auto add_all = [&](const char* property, const auto& values) {
    add(!values.empty(), property, [&values](u32 atom) { return values[atom]; });
  };
  const auto add_floats = [&](const char* property, const std::vector<double>& values) {
    add(!values.empty(), property,
        [&values](u32 atom) { return static_cast<float>(values[atom]); });
  };
  const auto add_label = [&](const char* property, std::string AtomLabel::*word) {
    add(!contents.labels.empty() && std::ranges::count(contents.labels, "", word) == 0, property,
        [&contents, word](u32 atom) { return contents.labels[atom].*word; });
  };

  add(true, "species:S:1", [&](u32 atom) { return xyz_species(excerpt, atom); });
  add_all("pos:R:3", frame.positions);
  add_all("Z:I:1", numbers);
  add(!contents.masses.empty(), "masses:R:1",
      [&](u32 atom) { return static_cast<float>(positive_mass(contents.masses[atom])); });
  add_all("velo:R:3", frame.velocities);
  add_all("forces:R:3", frame.forces);
  add_floats("energies:R:1", frame.energies);
  add_all("stress_volume:R:9", frame.stresses);
  // ASE reads velocities only as momenta.
  if (!frame.velocities.empty() && !contents.masses.empty() &&
      (contents.units.reduced() || is_physical(contents.units))) {
    add(true, "momenta:R:3", [&, unit = ase_velocity_unit(contents.units)](u32 atom) {
      return positive_mass(contents.masses[atom]) / unit * frame.velocities[atom];
    });
  }
  add_all("initial_charges:R:1", contents.charges);
  add(contents.ids.back() != contents.atoms(), "id:I:1",
      [&](u32 atom) { return contents.ids[atom]; });
  add_all("molecule:I:1", excerpt.molecules());
  add(!excerpt.molecules().empty(), "force_field_type:S:1",
      [&](u32 atom) { return contents.species[contents.species_of[atom]]; });
  add_label("atomtypes:S:1", &AtomLabel::name);
  add_label("residuenames:S:1", &AtomLabel::residue);
  add(!contents.labels.empty(), "residuenumbers:I:1",
      [&](u32 atom) { return contents.labels[atom].residue_number; });
  for (const DerivedField& field : frame.derived) {
    add(true, field.name + (field.whole ? ":I:1" : ":R:1"),
        [&field](u32 atom) { return static_cast<float>(field.values[atom]); });
  }
  return columns;
}

std::string xyz_header(const Contents& contents, const Snapshot& frame,
                       const std::vector<XyzColumn>& columns) {
  std::string line;
  if (contents.has_box) {
    const auto& [a, b, c] = frame.cell.box().vectors();
    line = fmt::format("Lattice=\"{}\" ",
                       fmt::join(std::array{a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z}, " "));
    if (const Vec3 origin = frame.cell.point_at({}); origin != Vec3{})
      line += fmt::format("Origin=\"{} {} {}\" ", origin.x, origin.y, origin.z);
  }
  for (const XyzColumn& column : columns)
    line += (&column == columns.data() ? "Properties=" : ":") + column.property;
  const auto flag = [&](std::size_t axis) { return frame.cell.periodic()[axis] ? 'T' : 'F'; };
  line += fmt::format(" pbc=\"{} {} {}\" Step={} Time={:.14g}", flag(0), flag(1), flag(2),
                      frame.step, frame.time);
  if (contents.dimension == 2) line += " dimension=2";
  if (contents.units.reduced() || is_physical(contents.units))
    line += fmt::format(" units={}", contents.units.name);
  return line.append(marks::xyz);
}

}  // namespace

Written write_extended_xyz(const Excerpt& excerpt, const std::filesystem::path& path) {
  const Contents& contents = excerpt.contents();
  const std::vector<long> numbers = stand_in_numbers(excerpt);
  StreamedFile file(path);
  constexpr unsigned fields = velocities_field | forces_field | energies_field | stresses_field;
  excerpt.each_frame(fields, [&](const Snapshot& frame) {
    const std::vector<XyzColumn> columns = xyz_columns(excerpt, frame, numbers);
    std::string text =
        fmt::format("{}\n{}", contents.atoms(), xyz_header(contents, frame, columns));
    for (u32 atom = 0; atom < contents.atoms(); ++atom) {
      for (const XyzColumn& column : columns) {
        column.append(text, atom);
        text += ' ';
      }
      text.back() = '\n';
    }
    file.append(text);
  });
  file.publish();
  return {path};
}

}  // namespace lockstep
