// Values are converted from nanometres, degrees and kJ/mol, and from GROMACS's k / 2.
#include "formats/topology/gromacs_molecule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/portable_math.hpp"
#include "formats/text.hpp"

namespace lockstep {

void GromacsMolecule::Entry::refuse() const {
  throw line.fault(fmt::format("the function {} of [ {} ] is not implemented", function, section));
}

GromacsMolecule::Entry GromacsMolecule::entry_of(const MoleculeLine& own, std::size_t atoms) const {
  const TopLine& line = own.line;
  line.require(atoms, fmt::format("{} atoms", atoms));
  const u32 function = line.words.size() > atoms ? line.whole(atoms, 1, 99) : 1;
  Entry entry{line, own.section, {}, atoms, function, own.leap_ids};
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

GromacsTypes::Values GromacsMolecule::own_values(const Entry& entry) const {
  std::string_view kind = entry.section;
  kind.remove_suffix(kind.ends_with('s') ? 1 : 0);
  return force_field_.values_in(entry.line, entry.atoms + 1, kind, entry.function, state_b_);
}

std::vector<GromacsTypes::Values> GromacsMolecule::values_of(const Entry& entry,
                                                             const std::string& table,
                                                             std::size_t count) const {
  std::vector<GromacsTypes::Values> sets = {own_values(entry)};
  if (sets[0].empty() && !table.empty())
    sets = force_field_.find(table, entry.function, types_of(entry), entry.line);
  for (const GromacsTypes::Values& values : sets) {
    if (values.size() < count)
      throw entry.line.fault(
          fmt::format("this term needs {} values, and has {}", count, values.size()));
  }
  return sets;
}

void GromacsMolecule::add(const MoleculeLine& own) {
  const std::string& section = own.section;
  const TopLine& line = own.line;
  using Reader = void (GromacsMolecule::*)(const Entry&);
  static const std::map<std::string, std::pair<std::size_t, Reader>> readers = {
      {"bonds", {2, &GromacsMolecule::add_bond}},
      {"pairs", {2, &GromacsMolecule::add_pair}},
      {"angles", {3, &GromacsMolecule::add_angle}},
      {"dihedrals", {4, &GromacsMolecule::add_dihedral}},
      {"cmap", {5, &GromacsMolecule::add_map}},
      {"constraints", {2, &GromacsMolecule::add_constraint}},
      {"settles", {1, &GromacsMolecule::add_settle}},
      {"virtual_sites1", {2, &GromacsMolecule::add_site}},
      {"virtual_sites2", {3, &GromacsMolecule::add_site}},
      {"virtual_sites3", {4, &GromacsMolecule::add_site}},
      {"virtual_sites4", {5, &GromacsMolecule::add_site}},
      {"dihedral_restraints", {4, &GromacsMolecule::add_dihedral_restraint}},
      {"position_restraints", {1, &GromacsMolecule::add_restraint}}};
  if (section == "atoms") return add_atom(line);
  if (section == "virtual_sitesn") return add_mean_site(line);
  if (section == "exclusions") {
    for (std::size_t n = 1; n < line.words.size(); ++n)
      topology.exclusions.push_back(link_of(id_at(line, 0), id_at(line, n)));
    return;
  }
  if (!readers.contains(section))
    throw line.fault(fmt::format("the section [ {:.60} ] is not implemented", section));
  (this->*readers.at(section).second)(entry_of(own, readers.at(section).first));
}

void GromacsMolecule::add_atom(const TopLine& line) {
  line.require(5, "a number, a type, a residue's number and name, and an atom's name");
  const auto number = static_cast<double>(types.size() + 1);
  if (line.number(0) != number)
    throw line.fault(fmt::format("atoms are numbered in order, so this must be {}", number));
  const bool changed = state_b_ && line.words.size() > 8;
  const std::size_t name = changed ? 8 : 1, charge = changed ? 9 : 6;
  const GromacsTypes::AtomType& type = force_field_.used_atom_type(line.words[name], line);
  if (line.words.size() > 5 && std::fmod(parse_number(line.words[5]).value_or(0), 1) != 0)
    throw line.fault("the whole number of a charge group must come before the charge");
  std::string_view residue = line.words[2];  // It may end with an insertion code.
  types.push_back(line.words[name]);
  topology.labels.push_back(
      {line.words[4], line.words[3],
       static_cast<i32>(std::clamp(take_number(residue).value_or(0), -1e6, 1e6)), type.element});
  topology.charges.push_back(line.words.size() > charge ? line.number(charge) : type.charge);
  masses.push_back(line.has_number(charge + 1) ? line.number(charge + 1) : type.mass);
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
  } else if (function == 5) {
    own_values(entry);  // A connection must have none.
  } else {
    entry.refuse();
  }
  if (function != 6) excluding_bonds_.push_back(link_of(entry.ids[0], entry.ids[1]));
}

void GromacsMolecule::add_pair(const Entry& entry) {
  if (entry.function != 1) entry.refuse();
  const GromacsTypes::Values own = own_values(entry);
  const PairParameters pair =
      own.empty() ? force_field_.one_four(types[entry.ids[0]], types[entry.ids[1]], entry.line)
                  : force_field_.pair_from(own);
  topology.terms.push_back(
      {Kind::lennard_jones, Family::lj14, entry.ids, {pair.values[0], pair.values[1]}});
  topology.terms.push_back(
      {Kind::coulomb, Family::coulomb14, entry.ids, {force_field_.coulomb_fudge}});
}

void GromacsMolecule::add_angle(const Entry& entry) {
  if (entry.function > 2 && entry.function != 5 && entry.function != 10) entry.refuse();
  const auto v = values_of(entry, "angletypes", entry.function == 5 ? 4 : 2)[0];
  const double k = force_field_.energy * v[1] / 2;
  const double cosine = portable::cos(degree * std::fmod(v[0], 360));
  BondedTerm term{Kind::harmonic_angle, Family::angle, entry.ids, {k, degree * v[0]}};
  if (entry.function == 2) term = {Kind::cosine_angle, term.family, term.ids, {0, k, cosine}};
  if (entry.function == 10) term = {Kind::restricted_angle, term.family, term.ids, {k, cosine}};
  topology.terms.push_back(term);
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
  std::array ids = entry.ids;
  if (entry.leap_ids) std::ranges::copy(*entry.leap_ids, ids.begin());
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
  GromacsTypes::Names residues;
  for (const u32 id : entry.ids) residues.push_back(topology.labels[id].residue);
  GromacsTypes::Values v = own_values(entry);
  if (v.empty()) v = force_field_.find_map(types_of(entry), residues, entry.line);
  if (v.size() < 2 || v[0] < 3 || v[0] != std::floor(v[0]) || v[0] != v[1] ||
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

void GromacsMolecule::finish(u32 excluded_bonds) {
  for (const std::vector<Link>& pairs :
       pairs_by_bonds(excluding_bonds_, types.size(), excluded_bonds))
    topology.exclusions.insert(topology.exclusions.end(), pairs.begin(), pairs.end());
  topology.bonds.insert(topology.bonds.end(), excluding_bonds_.begin(), excluding_bonds_.end());
  topology.tidy();
}

}  // namespace lockstep
