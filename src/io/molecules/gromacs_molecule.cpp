// Values are converted from nanometres, degrees and kJ/mol, and from GROMACS's k / 2.
#include "io/molecules/gromacs_molecule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/portable_math.hpp"
#include "io/text.hpp"

namespace lockstep {

void GromacsMolecule::Entry::refuse() const {
  throw line.fault(fmt::format("the function {} of [ {} ] is not implemented", function, section));
}

GromacsMolecule::Entry GromacsMolecule::entry_of(const std::string& section, const TopLine& line,
                                                 std::size_t atoms) const {
  line.require(atoms, fmt::format("{} atoms", atoms));
  Entry entry{line, section, {}, atoms, line.words.size() > atoms ? line.whole(atoms, 1, 99) : 1};
  for (std::size_t n = 0; n < atoms; ++n) {
    entry.ids[n] = id_at(line, n);
    if (std::count(entry.ids.begin(), entry.ids.begin() + n, entry.ids[n]) > 0)
      throw line.fault("this line names one atom twice");
  }
  return entry;
}

GromacsTypes::Names GromacsMolecule::types_of(const Entry& entry) const {
  GromacsTypes::Names names(entry.atoms);
  for (std::size_t n = 0; n < entry.atoms; ++n)
    names[n] = force_field_.atom_type(types[entry.ids[n]], entry.line).bonded_name;
  return names;
}

const GromacsTypes::Row& GromacsMolecule::row_for(const Entry& entry,
                                                  const std::string& table) const {
  if (table == "cmaptypes") {
    GromacsTypes::Names residues;
    for (const u32 id : entry.ids) residues.push_back(topology.labels[id].residue);
    if (const GromacsTypes::Row* row = force_field_.map_for_residues(types_of(entry), residues))
      return *row;
  }
  return force_field_.find(table, entry.function, types_of(entry), entry.line);
}

// The outer atoms go by type and then by number. As in grompp, the first improper of a molecule to
// use a row stays as it is written.
std::array<u32, 5> GromacsMolecule::in_leap_order(const Entry& entry) {
  const GromacsTypes::Names own = types_of(entry);
  const GromacsTypes::Names& pattern = row_for(entry, "dihedraltypes").types;
  if (improper_patterns_.insert(pattern).second) return entry.ids;
  const bool forward = std::ranges::equal(pattern, own, [](const auto& wanted, const auto& type) {
    return wanted == "X" || wanted == type;
  });
  std::array<std::pair<std::string, u32>, 4> atoms;
  for (std::size_t n = 0; n < 4; ++n)
    atoms[n] = {pattern[n] == "X" ? " " : pattern[n], entry.ids[forward ? n : 3 - n]};
  if (std::tie(atoms[0].first, atoms[1].first) > std::tie(atoms[3].first, atoms[2].first))
    std::ranges::reverse(atoms);
  std::swap(atoms[2], atoms[3]);
  std::sort(atoms.begin(), atoms.begin() + 3);
  return {atoms[0].second, atoms[1].second, atoms[3].second, atoms[2].second};
}

std::vector<GromacsTypes::Values> GromacsMolecule::values_of(const Entry& entry,
                                                             const std::string& table,
                                                             std::size_t count) const {
  std::vector<GromacsTypes::Values> sets = {entry.line.numbers_from(entry.atoms + 1)};
  if (sets[0].empty() && !table.empty()) sets = row_for(entry, table).values;
  for (const GromacsTypes::Values& values : sets) {
    if (values.size() < count)
      throw entry.line.fault(
          fmt::format("this term needs {} values, and has {}", count, values.size()));
  }
  return sets;
}

void GromacsMolecule::add(const std::string& section, const TopLine& line) {
  using Reader = void (GromacsMolecule::*)(const Entry&);
  static const std::map<std::string, std::pair<std::size_t, Reader>> readers = {
      {"bonds", {2, &GromacsMolecule::add_bond}},
      {"pairs", {2, &GromacsMolecule::add_pair}},
      {"angles", {3, &GromacsMolecule::add_angle}},
      {"dihedrals", {4, &GromacsMolecule::add_dihedral}},
      {"cmap", {5, &GromacsMolecule::add_map}},
      {"constraints", {2, &GromacsMolecule::add_constraint}},
      {"settles", {1, &GromacsMolecule::add_settle}},
      {"virtual_sites2", {3, &GromacsMolecule::add_site}},
      {"virtual_sites3", {4, &GromacsMolecule::add_site}},
      {"dummies2", {3, &GromacsMolecule::add_site}},
      {"dummies3", {4, &GromacsMolecule::add_site}},
      {"position_restraints", {1, &GromacsMolecule::add_restraint}}};
  if (section == "atoms") return add_atom(line);
  if (section == "exclusions") {
    for (std::size_t n = 1; n < line.words.size(); ++n)
      topology.exclusions.push_back(link_of(id_at(line, 0), id_at(line, n)));
    return;
  }
  if (!readers.contains(section))
    throw line.fault(fmt::format("the section [ {:.60} ] is not implemented", section));
  (this->*readers.at(section).second)(entry_of(section, line, readers.at(section).first));
}

void GromacsMolecule::add_atom(const TopLine& line) {
  line.require(5, "a number, a type, a residue's number and name, and an atom's name");
  const auto number = static_cast<double>(types.size() + 1);
  if (line.number(0) != number)
    throw line.fault(fmt::format("atoms are numbered in order, so this must be {}", number));
  const GromacsTypes::AtomType& type = force_field_.atom_type(line.words[1], line);
  std::string_view residue = line.words[2];  // It may end with an insertion code.
  types.push_back(line.words[1]);
  topology.labels.push_back(
      {line.words[4], line.words[3],
       static_cast<i32>(std::clamp(take_number(residue).value_or(0), -1e6, 1e6)), type.element});
  topology.charges.push_back(line.words.size() > 6 ? line.number(6) : type.charge);
  masses.push_back(line.words.size() > 7 ? line.number(7) : type.mass);
}

void GromacsMolecule::add_bond(const Entry& entry) {
  const double energy = force_field_.energy;
  const u32 function = entry.function;
  if (function == 1 || function == 6 || function == 7) {
    const auto v = values_of(entry, "bondtypes", 2)[0];
    topology.terms.push_back({function == 7 ? Kind::fene : Kind::harmonic_bond,
                              Family::bond,
                              entry.ids,
                              {energy * v[1] / (function == 7 ? 100 : 200), 10 * v[0]}});
  } else if (function == 2) {
    const auto v = values_of(entry, "bondtypes", 2)[0];
    topology.terms.push_back(
        {Kind::quartic_bond, Family::bond, entry.ids, {energy * v[1] / 4e4, 10 * v[0]}});
  } else if (function == 3) {
    const auto v = values_of(entry, "bondtypes", 3)[0];
    topology.terms.push_back(
        {Kind::morse, Family::bond, entry.ids, {energy * v[1], v[2] / 10, 10 * v[0]}});
  } else if (function != 5) {
    entry.refuse();
  }
  if (function != 6) excluding_bonds_.push_back(link_of(entry.ids[0], entry.ids[1]));
}

void GromacsMolecule::add_pair(const Entry& entry) {
  if (entry.function != 1) entry.refuse();
  const GromacsTypes::Values own = entry.line.numbers_from(3);
  const PairParameters pair =
      own.empty() ? force_field_.one_four(types[entry.ids[0]], types[entry.ids[1]], entry.line)
                  : force_field_.pair_from(own);
  topology.terms.push_back(
      {Kind::lennard_jones, Family::lj14, entry.ids, {pair.values[0], pair.values[1]}});
  topology.terms.push_back(
      {Kind::coulomb, Family::coulomb14, entry.ids, {force_field_.coulomb_fudge}});
}

void GromacsMolecule::add_angle(const Entry& entry) {
  if (entry.function > 2 && entry.function != 5) entry.refuse();
  const auto v = values_of(entry, "angletypes", entry.function == 5 ? 4 : 2)[0];
  const double k = force_field_.energy * v[1] / 2;
  topology.terms.push_back(
      entry.function == 2
          ? BondedTerm{Kind::cosine_angle,
                       Family::angle,
                       entry.ids,
                       {0, k, portable::cos(degree * std::fmod(v[0], 360))}}
          : BondedTerm{Kind::harmonic_angle, Family::angle, entry.ids, {k, degree * v[0]}});
  if (entry.function == 5 && v[3] != 0)
    topology.terms.push_back({Kind::harmonic_bond,
                              Family::angle,
                              {entry.ids[0], entry.ids[2]},
                              {force_field_.energy * v[3] / 200, 10 * v[2]}});
}

void GromacsMolecule::add_dihedral(const Entry& entry) {
  static const std::map<u32, std::size_t> counts = {{1, 3}, {2, 2}, {3, 6}, {4, 3}, {5, 4}, {9, 3}};
  if (!counts.contains(entry.function)) entry.refuse();
  const double energy = force_field_.energy;
  const bool reordered =
      entry.function == 4 && entry.line.leap_order && entry.line.words.size() == 5;
  const std::array ids = reordered ? in_leap_order(entry) : entry.ids;
  for (const GromacsTypes::Values& v :
       values_of(entry, "dihedraltypes", counts.at(entry.function))) {
    BondedTerm term{
        Kind::cosine_series,
        entry.function == 2 || entry.function == 4 ? Family::improper : Family::dihedral, ids};
    if (entry.function == 2) {
      term.kind = Kind::harmonic_improper;
      term.values = {energy * v[1] / 2, degree * std::remainder(v[0], 360)};
    } else if (entry.function == 3) {
      // Ryckaert and Bellemans count the angle from trans.
      for (std::size_t n = 0; n < 6; ++n) term.values[n] = (n % 2 == 0 ? energy : -energy) * v[n];
    } else if (entry.function == 5) {
      term.values = opls_series(energy * v[0], energy * v[1], energy * v[2], energy * v[3]);
    } else {
      term.kind = Kind::periodic;
      term.values = {energy * v[1], std::abs(v[2]), (v[2] < 0 ? -degree : degree) * v[0]};
    }
    topology.terms.push_back(term);
  }
}

void GromacsMolecule::add_map(const Entry& entry) {
  if (entry.function != 1) entry.refuse();
  const auto v = values_of(entry, "cmaptypes", 2)[0];
  if (v[0] < 3 || v[0] != std::floor(v[0]) || v[0] != v[1] ||
      static_cast<double>(v.size()) != 2 + v[0] * v[0])
    throw entry.line.fault("the map of this line must be a square of n by n values");
  CorrectionMap map{static_cast<u32>(v[0]), {v.begin() + 2, v.end()}};
  for (double& value : map.energies) value *= force_field_.energy;
  const auto index =
      std::ranges::find(maps_, map.energies, &CorrectionMap::energies) - maps_.begin();
  if (index == std::ssize(maps_)) maps_.push_back(std::move(map));
  topology.terms.push_back({Kind::cmap, Family::cmap, entry.ids, {static_cast<double>(index)}});
}

void GromacsMolecule::add_constraint(const Entry& entry) {
  if (entry.function > 2) entry.refuse();
  const Link link = link_of(entry.ids[0], entry.ids[1]);
  topology.constraints.push_back({link, 10 * values_of(entry, "constrainttypes", 1)[0][0]});
  if (entry.function == 1) excluding_bonds_.push_back(link);
}

void GromacsMolecule::add_settle(const Entry& entry) {
  const u32 oxygen = entry.ids[0];
  if (entry.function != 1) entry.refuse();
  if (oxygen + 2 >= types.size()) throw entry.line.fault("two hydrogens must follow this atom");
  const auto v = values_of(entry, "", 2)[0];
  for (const u32 hydrogen : {oxygen + 1, oxygen + 2}) {
    topology.constraints.push_back({{oxygen, hydrogen}, 10 * v[0]});
    topology.bonds.push_back({oxygen, hydrogen});
  }
  topology.constraints.push_back({{oxygen + 1, oxygen + 2}, 10 * v[1]});
  settles = true;
}

void GromacsMolecule::add_site(const Entry& entry) {
  if (entry.function != 1) entry.refuse();
  const auto v = values_of(entry, "", entry.atoms - 2)[0];
  topology.sites.push_back({entry.ids[0],
                            {entry.ids[1], entry.ids[2], entry.ids[entry.atoms - 1]},
                            {v[0], entry.atoms == 4 ? v[1] : 0}});
}

void GromacsMolecule::add_restraint(const Entry& entry) {
  if (entry.function != 1) entry.refuse();
  const auto v = values_of(entry, "", 3)[0];
  const double scale = force_field_.energy / 100;
  topology.terms.push_back(
      {Kind::restraint, Family::restraint, entry.ids, {scale * v[0], scale * v[1], scale * v[2]}});
}

void GromacsMolecule::finish(u32 excluded_bonds) {
  for (const std::vector<Link>& pairs :
       pairs_by_bonds(excluding_bonds_, types.size(), excluded_bonds))
    topology.exclusions.insert(topology.exclusions.end(), pairs.begin(), pairs.end());
  topology.bonds.insert(topology.bonds.end(), excluding_bonds_.begin(), excluding_bonds_.end());
  topology.tidy();
}

}  // namespace lockstep
