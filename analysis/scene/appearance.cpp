#include "scene/appearance.hpp"

#include <map>

#include "measure/pair_search.hpp"

namespace lockstep {
namespace {

/// Chemists expect these of the common elements.
std::optional<Color> customary_color(const std::string& symbol) {
  static const std::map<std::string, unsigned> colors = {
      {"H", 0xf2f2f2},  {"C", 0x707070},  {"N", 0x3558e0},  {"O", 0xe02a20},  {"F", 0x90d850},
      {"Na", 0xa565e8}, {"P", 0xf08820},  {"S", 0xf0d535},  {"Cl", 0x35c540}, {"Si", 0xe0bc90},
      {"Fe", 0xb8552e}, {"Ni", 0x62b86e}, {"Cu", 0xd0853f}, {"Ag", 0xc5c5cc}, {"Au", 0xf2c530}};
  if (!colors.contains(symbol)) return {};
  return Color::of(colors.at(symbol));
}

}  // namespace

std::vector<Look> looks_of(const Contents& contents, const Snapshot& frame,
                           const std::optional<ForceField>& force_field) {
  // Spheres nearly touch, but in a gas they stay the size of atoms.
  const bool real_sizes = contents.units.length == "Angstrom";
  const double touching = 0.5 * Spacing(frame, atoms_of_species(contents, {})).contact;
  const double usual = std::min(touching, real_sizes                 ? 1.7
                                          : contents.units.reduced() ? 0.5
                                                                     : HUGE_VAL);
  const bool customary =
      real_sizes && std::ranges::all_of(contents.species, [](const std::string& name) {
        return customary_color(name).has_value();
      });

  std::vector<Look> looks;
  for (std::size_t species = 0; species < contents.species.size(); ++species) {
    const std::string& name = contents.species[species];
    double radius = real_sizes && name == "H" ? 0.7 * usual : usual;
    if (force_field && contents.bonds.empty())
      radius = force_field->diameter(species).value_or(2 * radius) / 2;
    looks.push_back({customary ? customary_color(name).value_or(Color{})
                               : blend(distinct_color(species), {1, 1, 1}, 0.18),
                     contents.bonds.empty() ? radius : 0.65 * radius});
  }
  return looks;
}

}  // namespace lockstep
