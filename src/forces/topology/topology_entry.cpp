#include "forces/topology/topology_entry.hpp"

#include <algorithm>

#include "core/portable_math.hpp"
#include "forces/bonded/bonded_potential.hpp"
#include "forces/bonded/bonded_styles.hpp"
#include "forces/coulomb/coulomb_entry.hpp"
#include "forces/pair/pair_entry.hpp"
#include "forces/pair/pair_keys.hpp"

namespace lockstep {
namespace {

Rule lammps_styles() {
  using namespace rules;
  const char* meaning = "LAMMPS's style. Default: that in the comment of the `Coeffs` heading";
  Rule rule = table({{"pair", choice({"lj", "none"}), meaning}});
  for (const Family family : {Family::bond, Family::angle, Family::dihedral, Family::improper}) {
    Words names;
    for (const BondedStyle& style : bonded_styles()) {
      if (style.family == family) names.push_back(style.name);
    }
    names.emplace_back("none");
    rule.keys.push_back(
        {std::string(family_names[static_cast<u32>(family)]), choice(names), meaning});
  }
  return rule;
}

Rule term_coefficients() {
  using namespace rules;
  const Rule pairs = dictionary(
      table({{"epsilon", or_zero(positive(Dimension::energy, 1e-12, 1e6)), "ε", required},
             {"sigma", or_zero(positive(Dimension::length, 1e-2, 1e2)), "σ", required}}));
  Rule rule = table({{"pair", pairs, "By species, or for two, such as `OW NA`"}});
  for (const char* term : {"bond", "angle", "dihedral", "improper"}) {
    rule.keys.push_back({term, dictionary(dictionary(positive(Dimension::none, -1e12, 1e12))),
                         "By type, those of its style, as in `{1: {k: 30, r0: 1.5}}`"});
  }
  return rule;
}

Rule topology_rule() {
  using namespace rules;
  Rule cutoff = length();
  cutoff.choices = {"none"};
  const Rule weights = triple(or_zero(positive(Dimension::none, 1e-9, 1)));
  const char* apart = "The weights of pairs that are one, two and three bonds apart";
  Rule rule =
      table({type_key("topology"),
             {"cutoff", cutoff,
              "Of both kinds of pair. `none` is vacuum: all pairs count, and a file's box is "
              "ignored. OpenMM's System gives the defaults of this key and the next five"},
             {"electrostatics", either(table(electrostatics_keys()), choice({"none"})),
              "Default: PME, unless there is a `coulomb` entry or no cutoff"},
             {"c4_tail", boolean(),
              "Adds a tail correction for the r⁻⁴ term of 12-6-4 ions, as OpenMM does and Amber "
              "does not. Default: `false`"},
             {"styles", lammps_styles(), "For LAMMPS data, which does not name its force field"},
             {"special", table({{"lj", weights, apart}, {"coulomb", weights, apart}}),
              "LAMMPS's `special_bonds`. It is required where it matters"},
             {"mixing", choice({"lorentz-berthelot", "arithmetic", "geometric"}),
              "For LAMMPS data. It is required where it matters. The first two are the same"},
             {"coefficients", term_coefficients(), "They supply or override the file's"}});
  std::vector<Key> ending = truncation_keys(true, true);
  for (Key& key : ending) {
    if (key.name == "truncation")
      key.meaning += ". Default: `none`. A CHARMM force field needs it stated";
    if (key.name == "tail_correction")
      key.meaning +=
          ". Default: `true` for a periodic Amber system with no truncation, else `false`";
    key.fallback = "";
  }
  rule.keys.insert(rule.keys.begin() + 3, ending.begin(), ending.end());
  return rule;
}

PairPotential lennard_jones_entry(const Node& node, double cutoff, const System& system) {
  PairPotential entry(lennard_jones_style, system.species.size());
  entry.pairs = PairMatrix(system.molecules().lennard_jones);
  for (PairParameters& pair : entry.pairs.edit()) pair.cutoff = cutoff;
  read_truncation(entry, node);
  if (cutoff == no_cutoff && (entry.tail_correction || entry.truncation != Truncation::none))
    throw LocatedError(node["cutoff"].where,
                       "with no cutoff there is no truncation and no tail correction");
  return entry;
}

/// The r^-4 term of 12-6-4 ions is a pass over the pairs of its own, so other systems do not pay
/// for it. Returns null if no pair has it.
std::shared_ptr<PairPotential> induced_dipole_entry(const Node& node,
                                                    const PairPotential& twelve_six) {
  const auto has_term = [](const PairParameters& pair) { return pair.values.size() > 2; };
  if (std::ranges::none_of(twelve_six.pairs.sets(), has_term)) {
    refuse_keys(node, {"c4_tail"}, "a topology that has no 12-6-4 ions");
    return nullptr;
  }
  if (twelve_six.longest_cutoff() == no_cutoff || twelve_six.truncation == Truncation::force_switch)
    throw LocatedError(node.where, "12-6-4 ions need a cutoff, and cannot go with force-switch");
  auto entry = std::make_shared<PairPotential>(twelve_six);
  entry->style = &induced_dipole_style;
  for (PairParameters& pair : entry->pairs.edit())
    pair = has_term(pair) ? PairParameters{{pair.values[2]}, pair.cutoff} : PairParameters{};
  entry->tail_correction = node.find("c4_tail") != nullptr && node["c4_tail"].is_true();
  if (entry->tail_correction && entry->truncation != Truncation::none &&
      entry->truncation != Truncation::potential_switch)
    throw LocatedError(node["c4_tail"].where,
                       "a tail correction needs truncation: none or potential-switch");
  return entry;
}

void add_pair_entries(std::vector<CoveringEntry>& entries, const Node& node, double cutoff,
                      const EntrySource& source) {
  const auto pairs =
      std::make_shared<PairPotential>(lennard_jones_entry(node, cutoff, source.system));
  entries.push_back({{"lj", pairs}, std::vector(pairs->pairs.size(), true)});
  const std::shared_ptr<PairPotential> dipoles = induced_dipole_entry(node, *pairs);
  if (dipoles) entries.push_back({{"lj", dipoles}});
  if (const Node* alchemy = source.deck.find("alchemy"); alchemy != nullptr && dipoles)
    throw LocatedError(alchemy->key_where, "alchemy cannot go with 12-6-4 ions");
}

/// A weighted pair of LAMMPS's ends as all others do. Switches begin beyond any such pair.
void truncate_like(BondedTerm& term, const PairPotential& pairs, const Node& node) {
  const double cutoff = pairs.longest_cutoff();
  const PairParameters pair = {{term.values[0], term.values[1]}};
  if (pairs.truncation == Truncation::force_shift)
    throw LocatedError(node["truncation"].where,
                       "force-shift cannot go with weights in 'special' other than 0 and 1");
  const double product =
      pairs.truncation == Truncation::shift ? cutoff * cutoff : pairs.switch_from * cutoff;
  term.values[2] = cutoff;
  if (pairs.truncation != Truncation::shift && pairs.truncation != Truncation::force_switch) return;
  term.values[3] = lennard_jones_factor(pair, 12) / portable::power(product, 6) -
                   lennard_jones_factor(pair, 6) / portable::power(product, 3);
}

/// `constant` is zero if charges do not act.
void add_bonded_entries(std::vector<CoveringEntry>& entries, const Node& node, const System& system,
                        double constant) {
  const Topology& topology = system.molecules();
  std::array<std::vector<BondedTerm>, family_names.size()> families;
  std::array<std::size_t, family_names.size()> counts{};
  for (const BondedTerm& term : topology.terms) ++counts[static_cast<u32>(term.family)];
  for (std::size_t family = 0; family < families.size(); ++family)
    families[family].reserve(counts[family]);
  for (BondedTerm term : topology.terms) {
    if (term.kind == BondedTerm::Kind::coulomb)
      term.values[0] *=
          constant == 0 ? 0
                        : constant * topology.charges[term.ids[0]] * topology.charges[term.ids[1]];
    if (term.kind == BondedTerm::Kind::lennard_jones && term.values[2] < 0)
      truncate_like(term, *entries.front().entry.as<PairPotential>(), node);
    // Position restraints are no entry of the force field: they act together with a stage's.
    if (term.family <= Family::cmap || (term.values[0] != 0 && term.family != Family::restraint))
      families[static_cast<u32>(term.family)].push_back(term);
  }
  for (std::size_t family = 0; family < families.size(); ++family) {
    if (families[family].empty()) continue;
    auto entry = std::make_shared<BondedPotential>();
    entry->terms = std::move(families[family]);
    if (static_cast<Family>(family) == Family::cmap) entry->maps = topology.maps;
    entries.push_back({{std::string(family_names[family]), entry}});
  }
}

class TopologyEntryReader final : public EntryReader {
 public:
  using EntryReader::EntryReader;

  double reach() const override {
    const Node* given = node.find("cutoff");
    return given == nullptr ? 0 : given->text == "none" ? no_cutoff : given->number;
  }

  std::vector<CoveringEntry> read(const EntrySource& source) const override {
    require_only_entry(node, source.deck);
    const System& system = source.system;
    const Topology& topology = system.molecules();
    const double cutoff = reach();
    const Node* keys = node.find("electrostatics");
    const Node* separate = entry_of_type(source.deck, "coulomb");
    if (keys != nullptr && keys->text != "none" && separate != nullptr)
      throw LocatedError(keys->key_where,
                         "an entry of type coulomb has the electrostatics already");
    const bool charged =
        topology.charged() && separate == nullptr && (keys == nullptr || keys->text != "none");
    if (cutoff == 0 && (charged || !topology.lennard_jones.empty()))
      throw LocatedError(node.where, "this entry needs 'cutoff', which may be 'none' in vacuum");
    if (cutoff == no_cutoff && system.boundary.open != std::array{true, true, true})
      throw LocatedError(node["cutoff"].where, "with no cutoff, no direction can be periodic");

    std::vector<CoveringEntry> entries;
    if (!topology.lennard_jones.empty()) add_pair_entries(entries, node, cutoff, source);
    if (charged)
      entries.push_back(
          read_electrostatics(keys != nullptr ? *keys : Node{.where = node.where}, cutoff, source));
    add_bonded_entries(entries, node, system,
                       topology.charged() && (charged || separate != nullptr)
                           ? screened_constant(separate != nullptr ? separate : keys, source.units)
                           : 0);
    return entries;
  }
};

}  // namespace

ForceType topology_type() { return {topology_rule(), open_as<TopologyEntryReader>}; }

}  // namespace lockstep
