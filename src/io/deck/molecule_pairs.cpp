// The Lennard-Jones coefficients of a `topology` entry.
#include <fmt/format.h>

#include "io/deck/molecule_parts.hpp"
#include "io/text.hpp"

namespace lockstep {
namespace {

/// By its name, or by its number in a LAMMPS data file.
u32 type_index(const std::vector<std::string>& species, std::string_view name, bool numbered,
               const Location& where) {
  const double number = numbered ? parse_number(name).value_or(0) : 0;
  const bool by_number = number >= 1 && number <= static_cast<double>(species.size()) &&
                         number == std::floor(number) && std::ranges::count(species, name) == 0;
  return by_number ? static_cast<u32>(number) - 1 : species_index(species, name, where);
}

/// By two species from 0.
std::map<Link, PairParameters> pairs_in_file(const TypedCoefficients& file, const Node& entry) {
  std::map<Link, PairParameters> given;
  if (!file.sections.contains("pair")) return given;
  const TypedCoefficients::Section& section = file.sections.at("pair");
  const Node* styles = entry.find("styles");
  if ((styles == nullptr || styles->find("pair") == nullptr) && !section.style.empty() &&
      !section.style.starts_with("lj/c"))
    throw LocatedError(
        entry.where, fmt::format("the file's pair style '{:.40}' is not implemented for topologies",
                                 section.style));
  for (const auto& row : section.rows) {
    const std::vector<double>& v = row.second.values;
    // A third value is a cutoff, which LAMMPS writes where it is the usual one too.
    const Node* cutoff = entry.find("cutoff");
    const bool fitting =
        v.size() == 2 || v.size() == 4 ||
        (v.size() == 3 && cutoff != nullptr && std::abs(v[2] - cutoff->number) < 1e-4);
    if (!fitting || !(v[0] >= 0 && v[1] >= 0)) {
      throw LocatedError(
          row.second.where,
          "this line must have epsilon and sigma, and may have the entry's cutoff or "
          "CHARMM's two for 1-4 pairs");
    }
    given[{row.first[0] - 1, row.first[1] - 1}] = {{v[0], v[1]}};
  }
  return given;
}

}  // namespace

PairParameters mixed_pair(const PairParameters& a, const PairParameters& b, const Node& entry) {
  const Node* rule = entry.find("mixing");
  const double epsilon = std::sqrt(a.values[0] * b.values[0]);
  if (rule == nullptr && epsilon > 0 && a.values[1] != b.values[1])
    throw LocatedError(entry.where,
                       "this entry needs 'mixing', since a data file does not say it: geometric, "
                       "as is LAMMPS's default, "
                       "or lorentz-berthelot, as for CHARMM and Amber");
  return {{epsilon, rule != nullptr && rule->text == "geometric"
                        ? std::sqrt(a.values[1] * b.values[1])
                        : (a.values[1] + b.values[1]) / 2}};
}

void read_pair_coefficients(Topology& topology, const TypedCoefficients* file, const Node& entry,
                            const std::vector<std::string>& species) {
  const Node* style = entry.find("styles") != nullptr ? entry["styles"].find("pair") : nullptr;
  if (style != nullptr && style->text == "none") return;
  if (file == nullptr && topology.lennard_jones.empty())
    throw LocatedError(
        entry.where,
        "this entry needs system.topology, a LAMMPS data file, system.water or system.chains");
  std::map<Link, PairParameters> given =
      file != nullptr ? pairs_in_file(*file, entry) : std::map<Link, PairParameters>();
  const Node* coefficients = entry.find("coefficients");
  if (const Node* own = coefficients != nullptr ? coefficients->find("pair") : nullptr) {
    for (const Node& pair : own->children) {
      const std::vector<std::string_view> names = split(pair.key);
      if (names.empty() || names.size() > 2 || (file == nullptr && names.size() == 1)) {
        throw LocatedError(pair.key_where,
                           fmt::format("'{}' must be {}two types with a space between them",
                                       pair.key, file != nullptr ? "a type, or " : ""));
      }
      given[link_of(type_index(species, names.front(), file != nullptr, pair.key_where),
                    type_index(species, names.back(), file != nullptr, pair.key_where))] = {
          {pair["epsilon"].number, pair["sigma"].number}};
    }
  }

  const auto count = static_cast<u32>(species.size());
  const auto own = [&](u32 type) -> const PairParameters& {
    if (given.contains({type, type})) return given.at({type, type});
    throw LocatedError(
        entry.where,
        fmt::format(
            "the type {} has no pair coefficients. Give them under coefficients: {{pair: ...}}, "
            "or set styles: {{pair: none}}",
            species[type]));
  };
  topology.lennard_jones.resize(u64{count} * count);
  for (u32 index = 0; index < topology.lennard_jones.size(); ++index) {
    const Link pair = link_of(index / count, index % count);
    if (given.contains(pair)) {
      topology.lennard_jones[index] = given.at(pair);
    } else if (file != nullptr) {
      topology.lennard_jones[index] = mixed_pair(own(pair[0]), own(pair[1]), entry);
    }
  }
}

}  // namespace lockstep
