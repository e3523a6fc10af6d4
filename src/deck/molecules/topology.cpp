// From a draft to the topology that a run has.
#include <fmt/format.h>

#include <algorithm>

#include "deck/molecules/molecule_parts.hpp"
#include "deck/molecules/styles.hpp"
#include "deck/stages/stage_parts.hpp"
#include "deck/system/system_parts.hpp"
#include "model/chemistry.hpp"
#include "model/constraints.hpp"

namespace lockstep {
namespace {

void set_charges(Topology& topology, const System& system, const Node* given) {
  if (given == nullptr) return;
  if (given->text == "none") {
    topology.largest_charge_b = 0;
    return topology.charges.clear();
  }
  topology.charges.resize(system.atoms.size());
  for (const Node& charge : given->children) {
    const u32 species = species_index(system.species, charge.key, charge.key_where);
    for (std::size_t id = 0; id < system.atoms.size(); ++id) {
      if (system.atoms[id].species == species) topology.charges[id] = charge.number;
    }
  }
}

/// True if the file's pair style is one of CHARMM's, or the dihedral style is charmmfsw.
bool has_charmm_styles(const TypedCoefficients& file, const Node& entry) {
  const auto is_switched = [](const auto& row) { return row.second.style == "charmmfsw"; };
  const Node* pair = setting_of(entry, "styles", "pair");
  const Node* dihedral = setting_of(entry, "styles", "dihedral");
  return ((pair == nullptr || pair->text != "none") &&
          std::ranges::any_of(file.section("pair"),
                              [](const auto& row) { return is_charmm_row(row.second); })) ||
         (dihedral != nullptr ? dihedral->text == "charmmfsw"
                              : std::ranges::any_of(file.section("dihedral"), is_switched));
}

/// The deck's forces replace those of a file, unless the deck has only forces between charges.
void note_unused_pairs(const Node& deck, Problems& problems) {
  const auto is_coulomb = [](const Node& entry) { return entry["type"].text == "coulomb"; };
  if (std::ranges::all_of(deck["forces"].children, is_coulomb)) {
    problems.object(deck["forces"].key_where,
                    "the file's Pair Coeffs act only through an entry of type topology. Add one, "
                    "with styles: {pair: none} to leave them out");
  } else {
    problems.warn(deck["system"].key_where, "its Pair Coeffs are not used: the deck's forces are");
  }
}

void require_coefficients(Topology& topology, const Location& where) {
  for (const BondedTerm& term : topology.terms) {
    if (!std::isnan(term.values[0])) continue;
    throw LocatedError(where, fmt::format("the {0} type {1} has no coefficients. Give them with "
                                          "styles: {{{0}: ...}} in an entry of "
                                          "type topology, constrain it, or set that style to none",
                                          family_names[static_cast<u32>(term.family)], term.type));
  }
  std::erase_if(topology.terms, [](const BondedTerm& term) { return std::isnan(term.values[2]); });
}

/// Checks what the arithmetic needs of a topology, whichever file it came from.
void require_sound_topology(const Topology& topology, const System& system) {
  const auto fault = [&](u32 id, std::string_view what) {
    return InputError(fmt::format("atom {} {}", system.number_of(id), what));
  };
  std::vector<int> placed(system.atoms.size());
  for (const VirtualSite& site : topology.sites) ++placed[site.atom];
  for (u32 id = 0; id < placed.size(); ++id) {
    if (placed[id] != (system.atoms[id].mass == 0 ? 1 : 0))
      throw fault(id, "must either have a mass or be one virtual site");
    if (!topology.charges.empty() && !(std::abs(topology.charges[id]) <= 1e4))
      throw fault(id, "has a charge that is out of range");
  }
  for (const VirtualSite& site : topology.sites) {
    if (!std::ranges::all_of(site.weights, [](double weight) { return std::abs(weight) < 50; }))
      throw fault(site.atom, "is a virtual site that is too far from its parents");
  }
  for (const Constraint& one : topology.constraints) {
    if (placed[one.atoms[0]] + placed[one.atoms[1]] > 0 || !(one.length > 1e-3 && one.length < 1e3))
      throw fault(one.atoms[0],
                  "has a constraint to a virtual site, or one whose length is out of range");
  }
  for (const BondedTerm& term : topology.terms) {
    const std::array<double, 6>& v = term.values;
    const bool periodic = term.kind == BondedTerm::Kind::periodic;
    if (std::ranges::any_of(v, [](double value) { return !(std::abs(value) <= 1e12); }) ||
        (term.kind == BondedTerm::Kind::fene && !(v[1] > 1e-3 && v[1] < 1e4)) ||
        (periodic && (v[1] < 0 || v[1] > 64 || v[1] != std::floor(v[1]) || std::abs(v[2]) > 100)))
      throw fault(term.ids[0],
                  fmt::format("has a term of the kind {} whose coefficients are out of range",
                              family_names[static_cast<u32>(term.family)]));
  }
  for (const PairParameters& pair : topology.lennard_jones) {
    if (!(pair.values[0] >= 0 && pair.values[1] >= 0 && lennard_jones_factor(pair, 12) < 1e24))
      throw InputError("a pair's Lennard-Jones coefficients are out of range");
  }
}

}  // namespace

void finish_topology(StartingSystem& start, const Node& section, const SystemContext& context,
                     Problems& problems) {
  const Node& deck = *context.deck;
  System& system = start.system;
  Topology& topology = start.draft.topology;
  const Node* entry = entry_of_type(deck, "topology");
  const Location& where = entry != nullptr ? entry->where : deck["forces"].key_where;
  set_charges(topology, system, section.find("charges"));
  if (!topology.charged()) topology.charges.clear();
  if (entry == nullptr && entry_of_type(deck, "coulomb") == nullptr)
    drop_unused_charges(start.draft, deck, problems);
  if (topology.charged()) check_coulomb_style(start.draft, system, deck, problems);
  if (!topology.bonds.empty() && topology.labels.empty())
    topology.labels.resize(system.atoms.size());
  if (!context.units.reduced()) guess_elements(topology, system);
  for (std::size_t id = 0; id < topology.labels.size(); ++id) {
    if (topology.labels[id].name.empty())
      topology.labels[id].name = system.species[system.atoms[id].species];
  }

  const std::optional<TypedCoefficients>& typed = start.draft.typed;
  if (entry != nullptr) {
    if (!typed) refuse_keys(*entry, {"styles", "special", "mixing"}, "a topology that has its own");
    read_pair_coefficients(topology, typed ? &*typed : nullptr, deck, system.species, problems);
    if (typed) apply_styles(topology, *typed, deck, system, problems);
    if (typed) start.draft.provenance.charmm = has_charmm_styles(*typed, *entry);
  } else if (section.find("topology") != nullptr || !topology.bonds.empty() ||
             !topology.terms.empty()) {
    throw LocatedError(where,
                       "the system has molecules, so forces needs an entry of type topology");
  } else if (typed && typed->sections.contains("pair")) {
    note_unused_pairs(deck, problems);
  }
  constrain(start.draft, system, deck, problems);
  require_coefficients(topology, where);
  if (const Node* mass = section.find("hydrogen_mass"))
    located(mass->where, [&] { repartition_masses(system, topology, mass->number); });
  topology.tidy();
  require_sound_topology(topology, system);

  if (entry == nullptr && topology.charges.empty() && topology.labels.empty()) return;
  system.topology = std::make_shared<Topology>(std::move(topology));
  place_virtual_sites(system);
}

}  // namespace lockstep
