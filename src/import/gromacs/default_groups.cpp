// The groups that an mdp file can name: those of the index, and those that GROMACS makes by itself.
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/text.hpp"
#include "formats/topology/index_file.hpp"
#include "import/gromacs/mdp.hpp"
#include "model/selection/evaluation.hpp"
#include "model/selection/residues.hpp"

namespace lockstep::import {
namespace {

/// These are the classes of GROMACS's residuetypes.dat.
std::string class_of(const std::string& residue) {
  static const std::vector<std::string_view> ions =
      split("k na ca mg cl zn cu1 cu li na+ rb cs f cl- br i oh cal ib+");
  if (is_amino_acid(residue)) return "Protein";
  if (is_nucleotide(residue)) return residue.starts_with('D') ? "DNA" : "RNA";
  if (is_water_residue(residue)) return "Water";
  return std::ranges::count(ions, lowercase(residue)) > 0 ? "Ion" : "Other";
}

/// Each group's selection, by its name.
std::vector<std::pair<std::string, std::string>> default_groups(const System& system) {
  std::map<std::string, std::set<std::string>> classes;
  std::set<std::string> residues;
  for (const AtomLabel& label : system.molecules().labels) residues.insert(label.residue);
  for (const std::string& residue : residues) classes[class_of(residue)].insert(residue);
  std::map<std::string, std::string> selections;
  for (const auto& [name, own] : classes)
    selections[name] = name == "Protein" ? "protein"
                       : name == "Water" ? "water"
                                         : fmt::format("resname {}", fmt::join(own, " "));
  std::vector<std::pair<std::string, std::string>> groups(selections.begin(), selections.end());
  groups.insert(groups.begin(), {"System", "all"});
  if (classes.contains("Protein")) {
    const std::string main = "name N CA C O O1 O2 OC1 OC2 OT OXT", hydrogens = " H1 H2 H3 H HN";
    const std::string heavy = "protein and not name H* 1H* 2H* 3H*";
    groups.insert(groups.end(), {{"Protein-H", heavy},
                                 {"C-alpha", "protein and name CA"},
                                 {"Backbone", "protein and name N CA C"},
                                 {"MainChain", "protein and " + main},
                                 {"MainChain+Cb", "protein and " + main + " CB"},
                                 {"MainChain+H", "protein and " + main + hydrogens},
                                 {"SideChain", "protein and not " + main + hydrogens},
                                 {"SideChain-H", heavy + " and not " + main},
                                 {"Prot-Masses", "protein and prop mass > 0"},
                                 {"non-Protein", "not protein"}});
  }
  if (classes.contains("Water")) groups.emplace_back("non-Water", "not water");
  if (classes.contains("Water") && classes.contains("Ion"))
    groups.emplace_back("Water_and_ions", "water or " + selections["Ion"]);
  for (const std::string& residue : residues) {
    if (!is_amino_acid(residue) && !is_nucleotide(residue))
      groups.emplace_back(residue, "resname " + residue);
  }
  return groups;
}

std::vector<bool> members_of(const std::string& selection, const System& system) {
  std::vector<double> masses(system.atoms.size());
  std::ranges::transform(system.atoms, masses.begin(), &Atom::mass);
  std::vector<u32> species(system.atoms.size());
  std::ranges::transform(system.atoms, species.begin(), &Atom::species);
  return evaluate_selection(parse_selection(selection),
                            {system.species, species, system.molecules().labels, masses})
      .members;
}

struct FoundGroup {
  std::string name, value;  ///< In the deck.
  std::vector<bool> members;
};

FoundGroup find_group(const MdpStage& own, std::string_view key, const std::string& name) {
  const Project& project = own.project;
  std::string lack = "there is no index file";
  if (!project.index.empty()) {
    std::vector<std::string> others;
    if (const auto members = find_index_group(project.index, name, own.system.atoms.size(), others))
      return {name,
              fmt::format("{{index: {{file: {}, group: {}}}}}",
                          yaml_scalar(project.in_deck(project.index)), yaml_scalar(name)),
              *members};
    lack = fmt::format("the index file has only {:.1000}", fmt::to_string(fmt::join(others, ", ")));
  }
  std::vector<std::string> names;
  for (const auto& [known, selection] : default_groups(own.system)) {
    if (lowercase(known) == lowercase(name))
      return {known, yaml_scalar(selection), members_of(selection, own.system)};
    names.push_back(known);
  }
  own.mdp.refuse(
      key, fmt::format("'{:.40}' is not a default group, and {}. The default groups are: {}", name,
                       lack, fmt::join(names, ", ")));
}

}  // namespace

std::string MdpStage::group(std::string_view key, const std::string& name) const {
  const FoundGroup found = find_group(*this, key, name);
  return std::ranges::count(found.members, false) == 0 ? "all"
                                                       : deck.add_group(found.name, found.value);
}

std::size_t MdpStage::atoms_outside(std::string_view key) const {
  std::vector<bool> covered(system.atoms.size());
  for (const std::string& name : mdp.words(key)) {
    const std::vector<bool> members = find_group(*this, key, name).members;
    for (std::size_t id = 0; id < covered.size(); ++id) covered[id] = covered[id] || members[id];
  }
  return static_cast<std::size_t>(std::ranges::count(covered, false));
}

}  // namespace lockstep::import
