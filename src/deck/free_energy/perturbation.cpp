#include "deck/free_energy/perturbation.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "forces/bonded/bonded_potential.hpp"

namespace lockstep {
namespace {

// The time of a step goes as these times all atoms.
constexpr std::size_t most_perturbed_atoms = 10'000;

/// A perturbed atom in state B.
struct Change {
  std::optional<u32> type;  ///< Among those of the StateB. None has no Lennard-Jones terms.
  double charge = 0;
  std::optional<u32> molecule;
};

using Changes = std::map<u32, Change>;
using Molecules = std::vector<std::vector<u32>>;

/// Calls `visit` with the first id of each copy that `replicate` has made of the file's atoms.
template <class Visit>
void for_each_copy(const StateB& file, const System& system, Visit visit) {
  for (u32 first = 0; file.file_atoms > 0 && first < system.atoms.size(); first += file.file_atoms)
    visit(first);
}

Molecules molecules_of_type(const std::string& name, const StateB& file, const System& system) {
  Molecules molecules;
  for_each_copy(file, system, [&](u32 first) {
    for (const StateB::Molecules& line : file.molecules) {
      for (u32 n = 0; line.name == name && n < line.copies * line.atoms_each; ++n) {
        if (n % line.atoms_each == 0) molecules.emplace_back();
        molecules.back().push_back(first + line.first_id + n);
      }
    }
  });
  return molecules;
}

Molecules residues_named(const std::string& name, const std::vector<AtomLabel>& labels) {
  Molecules residues;
  for (u32 id = 0; id < labels.size(); ++id) {
    if (labels[id].residue != name) continue;
    if (id == 0 || labels[id - 1].residue != name ||
        labels[id - 1].residue_number != labels[id].residue_number)
      residues.emplace_back();
    residues.back().push_back(id);
  }
  return residues;
}

Molecules decoupled_molecules(const Node& name, const Model& model, const StateB& file) {
  const System& system = model.system;
  if (const auto group = std::ranges::find(model.groups, name.text); group != model.groups.end())
    return {system.ids_in(static_cast<u32>(group - model.groups.begin()))};
  Molecules found = molecules_of_type(name.text, file, system);
  if (found.empty()) found = residues_named(name.text, system.molecules().labels);
  if (!found.empty()) return found;
  std::set<std::string> names(model.groups.begin() + 1, model.groups.end());
  for (const StateB::Molecules& line : file.molecules) names.insert(line.name);
  for (const AtomLabel& label : system.molecules().labels) {
    if (file.molecules.empty() && !label.residue.empty()) names.insert(label.residue);
  }
  throw LocatedError(
      name.where,
      fmt::format("no group, molecule type or residue is called '{}'. The choices are: {}",
                  name.text, fmt::join(names, ", ")));
}

void require_same_constraints(const System& system, const Node& section, const StateB& file) {
  const std::set<Link> stretched(file.stretched.begin(), file.stretched.end());
  for (const Constraint& one : system.molecules().constraints) {
    if (!stretched.contains(one.atoms)) continue;
    throw LocatedError(section.key_where,
                       fmt::format("the constraint between atoms {} and {} has another length in "
                                   "state B, and a perturbed constraint is not implemented. Give "
                                   "both states one length, or leave this bond flexible",
                                   system.number_of(one.atoms[0]), system.number_of(one.atoms[1])));
  }
}

Changes changes_of(const Model& model, const Node& section, const StateB& file) {
  const System& system = model.system;
  Changes changes;
  for (const StateB::Atom& atom : file.atoms) {
    if (atom.other_mass && section.find("masses") == nullptr)
      throw LocatedError(section.key_where,
                         fmt::format("atom {} has another mass in state B, and a perturbed mass is "
                                     "not implemented. Masses cancel in a thermodynamic cycle, so "
                                     "you can keep those of state A with alchemy.masses: state-a",
                                     system.number_of(atom.id)));
    if (atom.type != system.atoms[atom.id].species || system.molecules().charges.empty() ||
        atom.charge != system.molecules().charges[atom.id])
      for_each_copy(file, system, [&](u32 first) {
        changes[first + atom.id] = {atom.type, atom.charge};
      });
  }
  if (const Node* name = section.find("decouple")) {
    const Molecules molecules = decoupled_molecules(*name, model, file);
    for (u32 number = 0; number < molecules.size(); ++number) {
      const Change gone = {.molecule = section["intramolecular"].is_true() ? std::nullopt
                                                                           : std::optional(number)};
      for (const u32 id : molecules[number]) {
        if (!changes.try_emplace(id, gone).second)
          throw LocatedError(
              name->where,
              fmt::format("atom {} has a state B in the topology, so it cannot be decoupled too",
                          system.number_of(id)));
      }
    }
  }
  if (changes.size() > most_perturbed_atoms)
    throw LocatedError(section.key_where, fmt::format("{} atoms would change, and the limit is {}",
                                                      changes.size(), most_perturbed_atoms));
  return changes;
}

/// A species of the perturbed system, by its types in the two states.
struct SpeciesStates {
  std::array<std::optional<u32>, 2> types;
  bool perturbed = false;
};

/// Gives each perturbed atom a species that only atoms with the same two types have.
std::vector<SpeciesStates> split_species(System& system, const Changes& changes) {
  std::vector<SpeciesStates> kinds;
  for (u32 species = 0; species < system.species.size(); ++species)
    kinds.push_back({{species, species}});
  std::vector<u64> others = system.species_counts();
  for (const auto& change : changes) --others[system.atoms[change.first].species];
  std::map<std::array<std::optional<u32>, 2>, u32> known;
  for (const auto& [id, change] : changes) {
    u32& species = system.atoms[id].species;
    const SpeciesStates kind = {{species, change.type}, true};
    const bool is_free = others[species] == 0 && !kinds[species].perturbed;
    const auto [place, is_new] =
        known.try_emplace(kind.types, is_free ? species : static_cast<u32>(kinds.size()));
    if (is_new && !is_free) {
      std::string name = system.species[species];
      while (std::ranges::count(system.species, name) > 0) name += '~';
      system.species.push_back(name);
      kinds.emplace_back();
    }
    species = place->second;
    kinds[species] = kind;
  }
  if (kinds.size() > most_species)
    throw InputError(
        fmt::format("with the perturbed atoms, there are over {} species", most_species));
  return kinds;
}

template <class PairOf>
std::vector<PairParameters> pairs_of_kinds(const std::vector<SpeciesStates>& kinds,
                                           PairOf pair_of) {
  std::vector<PairParameters> pairs;
  for (const SpeciesStates& a : kinds) {
    for (const SpeciesStates& b : kinds) pairs.push_back(pair_of(a, b));
  }
  return pairs;
}

void split_lennard_jones(ForceField& force_field, AlchemyPotential& entry, Topology& topology,
                         const std::vector<SpeciesStates>& kinds, const StateB& file) {
  const auto whole = std::ranges::find_if(force_field.entries, [](const ForceEntry& one) {
    return one.as<PairPotential>() != nullptr;
  });
  if (whole == force_field.entries.end())
    throw InputError("alchemy needs a topology that has Lennard-Jones terms");
  const PairPotential given = *whole->as<PairPotential>();
  const double cutoff = given.longest_cutoff();
  const auto in_state = [&](const SpeciesStates& one, const SpeciesStates& other,
                            std::size_t state) {
    const std::optional<u32> a = one.types[state], b = other.types[state];
    PairParameters pair = {{0, 0}};
    if (a && b)
      pair = std::max(*a, *b) < given.species ? given.pair(*a, *b)
                                              : file.lennard_jones[*a * file.types + *b];
    pair.cutoff = cutoff;
    return pair;
  };
  const auto part = [&](std::size_t state, bool perturbed) {
    PairPotential own = given;
    own.species = kinds.size();
    own.pairs =
        PairMatrix(pairs_of_kinds(kinds, [&](const SpeciesStates& a, const SpeciesStates& b) {
          return (a.perturbed || b.perturbed) == perturbed ? in_state(a, b, state)
                                                           : PairParameters{{0, 0}, cutoff};
        }));
    return own;
  };
  entry.lennard_jones = {part(0, true), part(1, true)};
  whole->potential = std::make_shared<PairPotential>(part(0, false));
  topology.lennard_jones =
      pairs_of_kinds(kinds, [&](const SpeciesStates& a, const SpeciesStates& b) {
        return PairParameters{in_state(a, b, 0).values};
      });
}

/// A 1-4 pair is two terms. It changes as a whole, since its soft core depends on both.
std::set<Link> take_one_four_pairs(AlchemyPotential& entry, const Topology& topology,
                                   const Changes& changes, const StateB& file) {
  const auto charge = [&](u32 id, std::size_t state) {
    const auto change = changes.find(id);
    // A decoupled molecule's 1-4 pairs stay as they are.
    return state == 1 && change != changes.end() && change->second.type ? change->second.charge
                                                                        : topology.charges[id];
  };
  std::set<Link> taken;
  for (std::size_t n = 0; n + 1 < topology.terms.size() && file.file_atoms > 0; ++n) {
    const BondedTerm& term = topology.terms[n];
    if (term.family != Family::lj14) continue;
    const std::array<double, 6>& b =
        term.state_b > 0 ? file.term_values[term.state_b - 1] : term.values;
    AlchemyPotential::OneFour pair = {link_of(term.ids[0], term.ids[1]),
                                      {{{{term.values[0], term.values[1]}}, {{b[0], b[1]}}}}};
    for (std::size_t state = 0; state < 2 && entry.coulomb; ++state)
      pair.products[state] = entry.coulomb->constant * topology.terms[n + 1].values[0] *
                             charge(term.ids[0], state) * charge(term.ids[1], state);
    if (term.state_b == 0 && pair.products[0] == pair.products[1]) continue;
    taken.insert(pair.ids);
    entry.pairs.push_back(pair);
  }
  return taken;
}

void split_bonded_terms(ForceField& force_field, AlchemyPotential& entry, const Topology& topology,
                        const Changes& changes, const StateB& file) {
  const std::set<Link> pairs = take_one_four_pairs(entry, topology, changes, file);
  const auto is_pair = [](const BondedTerm& term) {
    return term.family == Family::lj14 || term.family == Family::coulomb14;
  };
  for (const BondedTerm& term : topology.terms) {
    if (term.state_b == 0 || is_pair(term)) continue;
    entry.terms.push_back({term, term});
    entry.terms.back()[1].values = file.term_values[term.state_b - 1];
  }
  for (ForceEntry& one : force_field.entries) {
    if (one.as<BondedPotential>() == nullptr) continue;
    auto rest = std::make_shared<BondedPotential>(*one.as<BondedPotential>());
    std::erase_if(rest->terms, [&](const BondedTerm& term) {
      return is_pair(term) ? pairs.contains(link_of(term.ids[0], term.ids[1])) : term.state_b > 0;
    });
    one.potential = rest->terms.empty() ? nullptr : rest;
  }
  std::erase_if(force_field.entries, [](const ForceEntry& one) { return !one.potential; });
}

}  // namespace

void perturb(Model& model, AlchemyPotential& entry, const Node& section, const StateB& state_b) {
  System& system = model.system;
  require_same_constraints(system, section, state_b);
  const Changes changes = changes_of(model, section, state_b);
  const std::vector<SpeciesStates> kinds = split_species(system, changes);
  auto topology = std::make_shared<Topology>(system.molecules());
  for (const ForceEntry& one : model.force_field.entries) {
    if (one.as<CoulombPotential>() != nullptr)
      entry.coulomb = std::dynamic_pointer_cast<const CoulombPotential>(one.potential);
  }
  for (const auto& [id, change] : changes) {
    topology->perturbed.push_back(id);
    entry.atoms.push_back({id,
                           system.atoms[id].species,
                           {entry.coulomb ? topology->charges[id] : 0, change.charge},
                           change.molecule});
  }
  entry.atoms_by_species = system.species_counts();
  split_lennard_jones(model.force_field, entry, *topology, kinds, state_b);
  split_bonded_terms(model.force_field, entry, *topology, changes, state_b);
  system.topology = std::move(topology);
}

}  // namespace lockstep
