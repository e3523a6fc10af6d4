// An mdp file's `define`. A deck parts the names that change the force field from those that only
// choose a stage's restraints.
#include <fmt/ranges.h>

#include <algorithm>

#include "deck/molecules/restraints.hpp"
#include "import/gromacs/mdp.hpp"

namespace lockstep::import {
namespace {

using Names = std::vector<std::string>;

TopologyFile topology_with(const MdpStage& own, const Names& defines) {
  Problems problems;
  TopologyFile file = read_gromacs_topology(
      own.project.topology, {own.project.include_folders, defines, own.system.atoms.size()},
      unit_system("real"), problems);
  problems.throw_if_any();
  return file;
}

/// A name that only gives a number to restraints cannot be left out while they are there.
bool changes_force_field(const MdpStage& own, const TopologyFile& whole, Names others,
                         const std::string& name) {
  std::erase(others, name);
  try {
    return !differ_only_in_restraints(topology_with(own, others), whole);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

void translate_defines(const MdpStage& own) {
  Names names;
  for (const std::string& word : own.mdp.words("define")) {
    if (!word.starts_with("-D") || word.size() == 2)
      own.mdp.refuse("define", "each name must follow -D, with no space");
    names.push_back(word.substr(2));
  }
  const std::string scaling = own.mdp.choice("refcoord-scaling", {"no", "com", "all"});
  bool restrained = own.system.molecules().restrained();
  if (!names.empty()) {
    const TopologyFile whole = topology_with(own, names);
    const bool same = differ_only_in_restraints(topology_with(own, {}), whole);
    Names unused, lasting, staged;
    for (const std::string& name : names) {
      const bool used =
          std::ranges::count(whole.unused_defines, name.substr(0, name.find('='))) == 0;
      (!used                                                   ? unused
       : !same && changes_force_field(own, whole, names, name) ? lasting
                                                               : staged)
          .push_back(name);
    }
    if (!unused.empty())
      own.stage.remarks.push_back(fmt::format(
          "The topology does not ask for {}, which would have no effect in GROMACS either.",
          fmt::join(unused, ", ")));
    if (!lasting.empty()) own.stage.system.push_back({"defines", yaml_list(lasting)});
    if (!staged.empty()) own.stage.keys.push_back({"defines", yaml_list(staged)});
    restrained = whole.topology.restrained();
  }
  if (!restrained) return;
  add_reference(own.deck, own.project, "grompp -r");
  if (scaling != "all" && std::ranges::count(own.stage.keys, "barostat", &Line::key) > 0)
    own.stage.remarks.push_back(fmt::format(
        "refcoord-scaling = {} becomes all: each reference position scales with the box.",
        scaling));
}

}  // namespace lockstep::import
