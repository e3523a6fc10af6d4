#include "deck/system/species.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "formats/text.hpp"
#include "model/elements.hpp"

namespace lockstep {

void require_plain_name(const std::string& name, const Location& where) {
  if (split(name).size() != 1 || name != trimmed(name) || name == "default") {
    throw LocatedError(
        where,
        fmt::format("'{}' cannot name a species: a name is one word, and not 'default'", name));
  }
}

std::vector<SpeciesShare> read_shares(const Node& species) {
  if (species.kind == Node::Kind::scalar) {
    require_plain_name(species.text, species.where);
    return {{species.text, 1}};
  }
  if (species.children.size() > most_species)
    throw LocatedError(species.where, fmt::format("the limit is {} species", most_species));
  std::vector<SpeciesShare> shares;
  double sum = 0;
  for (const Node& share : species.children) {
    require_plain_name(share.key, share.key_where);
    shares.push_back({share.key, share.number});
    sum += share.number;
  }
  if (std::abs(sum - 1) > 1.5e-3)
    throw LocatedError(species.where, fmt::format("the fractions add up to {:g}, not to 1", sum));
  // The order of a map's keys must not change the run.
  std::ranges::sort(shares, {}, &SpeciesShare::name);
  return shares;
}

void name_numbered_species(std::vector<std::string>& species, const Node& names) {
  for (const Node& name : names.children) {
    require_plain_name(name.text, name.where);
    if (std::ranges::count(names.children, name.text, &Node::text) > 1)
      throw LocatedError(name.where,
                         fmt::format("'{0}' is listed twice. Name the types apart. A potential's "
                                     "file can serve both, with elements: {{other: {0}}}",
                                     name.text));
  }
  for (std::string& name : species) {
    const double number = parse_number(name).value_or(0);
    if (number < 1 || number != std::floor(number) ||
        number > static_cast<double>(names.children.size())) {
      throw LocatedError(names.where,
                         fmt::format("system.species names the types 1 to {}, but the file has "
                                     "'{}'. If that is a name already, leave system.species out",
                                     names.children.size(), name));
    }
    name = names.children[static_cast<std::size_t>(number) - 1].text;
  }
}

double mass_of(const std::string& species, const Node& section, const SystemContext& context) {
  const Node* masses = section.find("masses");
  if (const Node* given = masses != nullptr ? masses->find(species) : nullptr) return given->number;
  if (context.masses.contains(species)) return context.masses.at(species);
  if (context.units.reduced()) return 1;
  if (const std::optional<double> mass = element_mass(species)) return *mass;
  throw LocatedError(masses != nullptr ? masses->key_where : section.key_where,
                     fmt::format("'{0}' is not the symbol of an element, so it needs a mass: add "
                                 "masses: {{{0}: ...}} to system",
                                 species));
}

void assign_masses(System& system, bool file_has_masses, const Node& section,
                   const SystemContext& context) {
  std::vector<std::optional<double>> masses(system.species.size());
  if (const Node* given = section.find("masses")) {
    for (const Node& mass : given->children) {
      if (context.of_part && std::ranges::count(system.species, mass.key) == 0) continue;
      masses[species_index(system.species, mass.key, mass.key_where)] = mass.number;
    }
  }
  for (std::size_t i = 0; !file_has_masses && i < masses.size(); ++i)
    masses[i] = mass_of(system.species[i], section, context);
  for (Atom& atom : system.atoms)
    atom.mass = static_cast<float>(masses[atom.species].value_or(atom.mass));
}

}  // namespace lockstep
