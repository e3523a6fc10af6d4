#include "deck/free_energy/alchemy_section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <set>

#include "core/hash.hpp"
#include "deck/free_energy/perturbation.hpp"
#include "deck/stages/stage_parts.hpp"
#include "formats/text.hpp"
#include "schema/rules.hpp"
#include "schema/values.hpp"

namespace lockstep {
namespace {

// Those of FreeSolv: Duarte Ramos Matos and others, J. Chem. Eng. Data 62, 1559 (2017).
constexpr const char* decoupling_windows =
    "{coul: [0, 0.25, 0.5, 0.75, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1], "
    "vdw: [0, 0, 0, 0, 0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, "
    "0.95, 1]}";

Rule boresch_rule() {
  using namespace rules;
  const Rule atoms = triple(integer(1, 0x1p53));
  return table(
      {{"host", atoms, "The ids of three atoms a, b and c of the host", required},
       {"ligand", atoms, "Those of three atoms A, B and C of the ligand", required},
       {"distance", length(), "Between a and A", required},
       {"angles", list(positive(Dimension::angle, 0.01, std::numbers::pi - 0.01), 2, 2),
        "b-a-A and a-A-B, in radians or as in `80 deg`", required},
       {"dihedrals", triple(positive(Dimension::angle, -7, 7)), "c-b-a-A, b-a-A-B and a-A-B-C",
        required},
       {"k_distance", positive(Dimension::stiffness), "Each term is k/2 (x − x₀)²", required},
       {"k_angle", positive(Dimension::angular_stiffness), "Of the angles and the dihedrals",
        required}});
}

/// Both states of its six terms.
std::vector<std::array<BondedTerm, 2>> boresch_terms(const Node& node, const System& system) {
  std::vector<u32> chain;
  for (const char* key : {"host", "ligand"}) {
    for (const Node& id : node[key].children) chain.push_back(atom_with_id(system, id));
  }
  std::swap(chain[0], chain[2]);
  if (std::set(chain.begin(), chain.end()).size() < chain.size())
    throw LocatedError(node.where, "the restraint needs six different atoms");
  std::vector<std::array<BondedTerm, 2>> terms;
  const auto add = [&](BondedTerm::Kind kind, std::size_t first, const Node& k, double rest) {
    BondedTerm off = {.kind = kind, .values = {0, rest}};
    std::copy_n(&chain[first], off.count(), off.ids.begin());
    BondedTerm on = off;
    on.values[0] = k.number / 2;
    terms.push_back({off, on});
  };
  add(BondedTerm::Kind::harmonic_bond, 2, node["k_distance"], node["distance"].number);
  for (std::size_t n = 0; n < 2; ++n)
    add(BondedTerm::Kind::harmonic_angle, n + 1, node["k_angle"],
        node["angles"].children[n].number);
  for (std::size_t n = 0; n < 3; ++n)
    add(BondedTerm::Kind::harmonic_improper, n, node["k_angle"],
        std::remainder(node["dihedrals"].children[n].number, 2 * std::numbers::pi));
  return terms;
}

/// Otherwise the correction for releasing the ligand would be wrong.
void require_held_ligand(const Node& node, const AlchemyPotential& entry, const System& system) {
  if (!entry.terms.empty())
    throw LocatedError(node.key_where,
                       "the topology has bonded terms that change too. If those are this "
                       "restraint, keep only one of the two");
  for (const bool ligand : {false, true}) {
    for (const Node& id : node[ligand ? "ligand" : "host"].children) {
      if ((std::ranges::count(entry.atoms, atom_with_id(system, id), &AlchemyPotential::Atom::id) >
           0) != ligand)
        throw LocatedError(id.where,
                           ligand ? "an atom of the ligand must be among those of 'decouple'"
                                  : "an atom of the host cannot be among those of 'decouple'");
    }
  }
}

void require_topology_alone(const Node& deck) {
  const Node& section = deck["alchemy"];
  if (entry_of_type(deck, "topology") == nullptr)
    throw LocatedError(section.key_where,
                       "alchemy needs an entry of type topology among the forces");
  for (const Node& entry : deck["forces"].children) {
    if ((entry["type"].text != "topology" && entry["type"].text != "coulomb") ||
        entry.find("stages") != nullptr)
      throw LocatedError(entry.where,
                         "with alchemy, the forces are a topology and maybe an entry of type "
                         "coulomb, and they act in every stage");
  }
}

void add_default_windows(Node& section) {
  if (section.find("windows") != nullptr) return;
  if (section.find("decouple") == nullptr || section.find("boresch") != nullptr)
    throw LocatedError(section.key_where,
                       "alchemy needs 'windows', such as {coul: [0, 0.5, 1], vdw: [0, 0.5, 1], "
                       "bonded: [0, 0.5, 1]}. Only plain decoupling has a default");
  Node& windows = section.set("windows", parse_yaml_at(decoupling_windows, section.where));
  for (Node& list : windows.children) {
    for (Node& lambda : list.children) lambda.number = parse_number(lambda.text).value_or(0);
  }
}

void require_a_change(const AlchemyPotential& entry, const Node& section) {
  if (entry.atoms.empty() && entry.terms.empty() && entry.pairs.empty())
    throw LocatedError(
        section.key_where,
        "nothing would change. Name a molecule under 'decouple', or give the topology a state B");
}

}  // namespace

Rule alchemy_rule() {
  using namespace rules;
  const Rule lambdas = list(or_zero(positive(Dimension::none, 1e-6, 1)), 1, most_windows);
  const Rule soft_core = table({{"alpha", or_zero(positive(Dimension::none, 1e-6, 100)),
                                 "α. With 0, cores stay hard", "0.5"},
                                {"power", choice({"1", "2"}), "The power of λ", "1"},
                                {"sigma", positive(Dimension::length, 1e-2, 1e2),
                                 "σ for a pair that has none. Default: 0.3 nm, or 1 in `lj` units"},
                                {"coulomb", boolean(), "`true` softens the charges too", "false"}});
  return table(
      {{"decouple", text(),
        "A group, a GROMACS molecule type or the name of a residue. State B has neither its "
        "charges nor its Lennard-Jones terms. Without this key, the states are the topology's"},
       {"intramolecular", boolean(),
        "`true` takes away the pairs within the decoupled molecule too", "false"},
       {"soft_core", soft_core, "Beutler's soft core", "{}"},
       {"windows",
        table({{"coul", lambdas, "λ of the charges"},
               {"vdw", lambdas, "λ of the Lennard-Jones terms"},
               {"bonded", lambdas, "λ of the bonded terms and of a Boresch restraint"}}),
        "Up to 128 values from 0 for state A to 1 for state B. There is a run for each column, and "
        "a list that is left out is zeros. Default, with `decouple`: 20 windows"},
       {"window", integer(0, most_windows - 1), "Runs only this window, counted from 0"},
       {"boresch", boresch_rule(),
        "A restraint between a ligand and its host, which state B has and state A lacks"},
       {"masses", choice({"state-a"}),
        "Every window has the masses of state A. Without this key, a mass that differs in state B "
        "is refused"}});
}

std::size_t window_count(const Node& section) {
  const Node usual = parse_yaml_at(decoupling_windows, section.where);
  const Node* windows = section.find("windows");
  if (windows == nullptr && section.find("decouple") != nullptr) windows = &usual;
  return windows == nullptr || windows->children.empty()
             ? 0
             : std::min(windows->children.front().children.size(), most_windows);
}

std::vector<Lambdas> read_windows(const Node& section) {
  const Node& lists = section["windows"];
  std::vector<Lambdas> windows(window_count(section));
  if (windows.empty()) throw LocatedError(lists.where, "give at least one of coul, vdw and bonded");
  for (const Node& list : lists.children) {
    if (list.children.size() != windows.size())
      throw LocatedError(
          list.where,
          fmt::format("this list has {} values, and '{}' has {}. Each window needs one of each",
                      list.children.size(), lists.children.front().key, windows.size()));
    const auto lambda =
        static_cast<std::size_t>(std::ranges::find(lambda_names, list.key) - lambda_names.begin());
    for (std::size_t k = 0; k < windows.size(); ++k) windows[k][lambda] = list.children[k].number;
  }
  return windows;
}

void add_alchemy(Model& model, Node& deck, const StateB& state_b) {
  Node& section = *deck.find("alchemy");
  require_topology_alone(deck);
  add_default_windows(section);
  auto entry = std::make_shared<AlchemyPotential>();
  entry->windows = read_windows(section);
  if (const Node* window = section.find("window")) {
    if (window->integer >= entry->windows.size())
      throw LocatedError(window->where,
                         fmt::format("there is no window {}. They count from 0 to {}",
                                     window->integer, entry->windows.size() - 1));
    entry->window = static_cast<u32>(window->integer);
  }
  const Node& core = section["soft_core"];
  const Node* sigma = core.find("sigma");
  entry->soft_core = {core["alpha"].number, core["power"].text == "2" ? 2u : 1u,
                      sigma != nullptr        ? sigma->number
                      : model.units.reduced() ? 1
                                              : 3,
                      core["coulomb"].is_true()};
  entry->quantum = model.units.force_quantum;
  perturb(model, *entry, section, state_b);
  if (const Node* boresch = section.find("boresch")) {
    if (section.find("decouple") != nullptr) require_held_ligand(*boresch, *entry, model.system);
    std::ranges::copy(boresch_terms(*boresch, model.system), std::back_inserter(entry->terms));
  }
  require_a_change(*entry, section);
  // With the same noise, the windows' samples would not be independent.
  model.seed = hash_words(std::array{model.seed, u64{entry->window}});
  model.force_field.entries.push_back({"alchemy", std::move(entry)});
}

}  // namespace lockstep
