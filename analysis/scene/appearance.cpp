#include "scene/appearance.hpp"

#include <map>

#include "measure/pair_search.hpp"

namespace lockstep {

std::optional<Color> customary_color(std::string_view symbol) {
  static const std::map<std::string_view, unsigned> colors = {
      {"H", 0xf2f2f2},  {"C", 0x707070},  {"N", 0x3558e0},  {"O", 0xe02a20},  {"F", 0x90d850},
      {"Na", 0xa565e8}, {"P", 0xf08820},  {"S", 0xf0d535},  {"Cl", 0x35c540}, {"Si", 0xe0bc90},
      {"Fe", 0xb8552e}, {"Ni", 0x62b86e}, {"Cu", 0xd0853f}, {"Ag", 0xc5c5cc}, {"Au", 0xf2c530}};
  if (!colors.contains(symbol)) return {};
  return Color::of(colors.at(symbol));
}

std::vector<Look> looks_of(const Contents& contents, const Snapshot& frame,
                           const std::optional<ForceField>& force_field) {
  // Spheres nearly touch, but in a gas they stay the size of atoms.
  const bool real_sizes = contents.units.length == "Angstrom";
  std::vector<u32> atoms = atoms_of_species(contents, {});
  std::erase_if(atoms, [&](u32 atom) { return contents.mass(atom) == 0; });
  const double touching = atoms.empty() ? 0.5 : 0.5 * Spacing(frame, atoms).contact;
  const double usual = std::min(touching, real_sizes                 ? 1.7
                                          : contents.units.reduced() ? 0.5
                                                                     : HUGE_VAL);
  std::vector<std::string> symbols = contents.species;
  for (u32 atom = 0; atom < contents.labels.size(); ++atom)
    symbols[contents.species_of[atom]] = contents.element_of(atom);
  const bool customary = real_sizes && (!contents.labels.empty() ||
                                        std::ranges::all_of(symbols, [](const std::string& name) {
                                          return customary_color(name).has_value();
                                        }));

  std::vector<Look> looks;
  for (std::size_t species = 0; species < contents.species.size(); ++species) {
    const std::string& name = symbols[species];
    double radius = real_sizes && name == "H" ? 0.7 * usual : usual;
    if (force_field && contents.bonds.empty())
      radius = force_field->diameter(species).value_or(2 * radius) / 2;
    looks.push_back({customary ? customary_color(name).value_or(distinct_color(species))
                               : blend(distinct_color(species), {1, 1, 1}, 0.18),
                     contents.bonds.empty() ? radius : 0.65 * radius,
                     customary && customary_color(name) ? name : contents.species[species]});
  }
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    if (contents.mass(atom) == 0) looks[contents.species_of[atom]].radius = 0.2 * usual;
  }
  return looks;
}

}  // namespace lockstep
