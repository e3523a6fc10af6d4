// Where a molecular system comes from.
#include <fmt/format.h>

#include <algorithm>

#include "deck/molecules/molecule_parts.hpp"
#include "deck/molecules/restraints.hpp"
#include "deck/stages/stage_parts.hpp"
#include "deck/system/species.hpp"
#include "deck/system/structure_formats.hpp"
#include "deck/system/system_parts.hpp"
#include "formats/text.hpp"
#include "formats/topology/atom_matching.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

/// Returns the files or folders of a key that has one or a list, and makes their names absolute.
std::vector<fs::path> existing_files(Node& section, const char* key, const fs::path& folder) {
  std::vector<fs::path> paths;
  Node* names = section.find(key);
  if (names == nullptr) return paths;
  for (Node& name :
       names->kind == Node::Kind::list ? std::span(names->children) : std::span(names, 1))
    paths.push_back(existing_file(name, folder));
  return paths;
}

TopologyFile read_charmm_topology(const fs::path& path, std::size_t atoms, Node& section,
                                  const SystemContext& context, Problems& problems) {
  const std::vector<fs::path> parameters = existing_files(section, "parameters", context.folder);
  if (parameters.empty())
    throw InputError(
        "a psf has no force field, so it needs system.parameters: a list of CHARMM's prm and str "
        "files");
  return read_psf(path, parameters, atoms, context.units, problems);
}

TopologyFile read_openmm_topology(const fs::path& path, const StartingSystem& start,
                                  const Node& section, const SystemContext& context) {
  const bool from_state = structure_format_of(section)->name == "openmm";
  return read_openmm_system(
      path, from_state ? std::optional(context.folder / section["file"].text) : std::nullopt,
      start.draft.topology.labels, context.units);
}

TopologyFile read_any_topology(StartingSystem& start, Node& section, const SystemContext& context,
                               Problems& problems) {
  const fs::path path = existing_file(*section.find("topology"), context.folder);
  if (path.extension() == ".tpr")
    throw InputError("a tpr file cannot be read. Give the top file that grompp made it from");
  const bool lammps = is_named_as_lammps_data(path);
  const bool charmm = !lammps && is_psf(path);
  const bool openmm = !lammps && is_xml(path);
  const bool gromacs = !lammps && !charmm && !openmm && !is_prmtop(path);
  if (!charmm) refuse_keys(section, {"parameters"}, "a topology that does not begin with PSF");
  if (!gromacs) refuse_keys(section, {"include", "defines"}, "a topology that is not GROMACS's");
  if (lammps) return read_data_topology(start, path, section, context, problems);
  require_real_units(context, section["topology"].where);
  refuse_keys(section, {"species", "atom_style"}, "a topology that names its types");
  if (charmm)
    return read_charmm_topology(path, start.system.atoms.size(), section, context, problems);
  if (openmm) return read_openmm_topology(path, start, section, context);
  if (!gromacs) return read_prmtop(path, start.system.atoms.size(), context.units, problems);

  GromacsOptions options{.atoms = start.system.atoms.size(),
                         .state_b = context.deck->find("alchemy") != nullptr};
  for (const Node& name : items_of(section, "defines")) options.defines.push_back(name.text);
  options.folders = existing_files(section, "include", context.folder);
  TopologyFile file = read_gromacs_topology(path, options, context.units, problems);
  add_stage_restraints(file, path, options, context, problems);
  return file;
}

/// Refuses a structure whose atoms are in another order, and gives the topology its residue
/// numbers.
void match_structure(const StartingSystem& start, TopologyFile& file, const Node& section,
                     Problems& problems) {
  const Location& where = section["topology"].where;
  std::vector<AtomLabel>& labels = file.topology.labels;
  std::vector<AtomLabel> given = start.draft.topology.labels;
  // A LAMMPS data file has no names, and its molecule ids are the residue numbers.
  if (labels.empty() || labels[0].name.empty()) return;
  // OpenMM's System has none either, and has taken the structure's.
  if (file.provenance.program == Provenance::Program::openmm) return;
  if (given.empty() && !start.earlier_hash) {
    // An XYZ file has only species, which may be elements or the topology's own types.
    const System& system = start.system;
    for (std::size_t id = 0; id < labels.size() && !system.species.empty(); ++id) {
      const std::string& species = system.species[system.atoms[id].species];
      const bool is_type = species == file.species[file.species_of[id]];
      given.push_back(
          {.element = is_type ? 0 : static_cast<u32>(atomic_number(species).value_or(0))});
    }
  }
  if (given.size() != labels.size()) return;
  const auto described = [&](std::size_t id) {
    return fmt::format("atom {} is {} here and {} in system.file", id + 1, name_of(labels[id]),
                       name_of(given[id]));
  };
  if (const std::optional<std::size_t> id = misplaced_atom(given, file)) {
    problems.object(where, described(*id) +
                               ". The atoms must be in the same order in both files. If they are, "
                               "give them the same names");
  } else if (const std::optional<std::size_t> renamed = renamed_atom(given, labels)) {
    problems.warn(where, described(*renamed) + ". The topology's names are used");
  }
  take_residue_numbers(labels, given);
}

/// Refuses a structure that has lost the box, or the angles, that its topology was prepared with.
void check_cell(const StartingSystem& start, const TopologyFile& file, const Node& section,
                const SystemContext& context, Problems& problems) {
  if (file.cell == TopologyFile::Cell::unknown || is_vacuum(*context.deck) || start.earlier_hash ||
      section.find("box") != nullptr || section.find("periodic") != nullptr)
    return;
  const Location& where = section["file"].where;
  const Mat3 box = start.system.box.vectors();
  const double edge = box[0].x;
  if (start.system.boundary.open == std::array{true, true, true}) {
    problems.object(
        where,
        "the topology is of a periodic system, but this file has no box. Is it cut "
        "short? Give the box as system.box, or set system.periodic: [false, false, false]");
  } else if (file.cell == TopologyFile::Cell::octahedron && box[0] == Vec3{edge, 0, 0} &&
             box[1] == Vec3{0, edge, 0} && box[2] == Vec3{0, 0, edge}) {
    problems.object(
        where,
        "the topology is of a truncated octahedron, but this file's box is a cube. "
        "Add the box's angles to it, or set system.periodic: [true, true, true] to keep the cube");
  }
}

/// Refuses charged molecules with no Lennard-Jones terms, unless they are a toy or the deck has its
/// own.
void check_lennard_jones(const TopologyFile& file, const Location& where, const Node& deck,
                         Problems& problems) {
  constexpr std::size_t largest_toy = 100;
  const Topology& topology = file.topology;
  const auto repels = [](const PairParameters& pair) {
    return pair.values[0] > 0 && pair.values[1] > 0;
  };
  if (file.provenance.program == Provenance::Program::openmm || topology.lennard_jones.empty() ||
      std::ranges::any_of(topology.lennard_jones, repels) || !topology.charged() ||
      topology.bonds.empty() || (!file.converted && file.masses.size() <= largest_toy))
    return;
  for (const Node& entry : deck["forces"].children) {
    const std::string& type = entry["type"].text;
    if (type == "topology" ? entry.find("coefficients") != nullptr : type != "coulomb") return;
  }
  problems.object(where,
                  "this topology has charges but no Lennard-Jones terms at all. ParmEd loses them "
                  "where OpenMM has them in a custom force, as for charmm36.xml: give "
                  "OpenMM's System itself as system.topology. If it is meant so, give a pair under "
                  "coefficients: {pair: ...} in the topology entry, if only with epsilon: 0");
}

}  // namespace

void require_real_units(const SystemContext& context, const Location& where) {
  if (context.units.reduced())
    throw LocatedError(where, "this has units of its own, so the deck needs units: real or metal");
}

bool is_vacuum(const Node& deck) {
  const Node* entry = entry_of_type(deck, "topology");
  return entry != nullptr && entry->find("cutoff") != nullptr && (*entry)["cutoff"].text == "none";
}

bool is_molecular(const Node& deck) {
  const Node& system = deck["system"];
  return entry_of_type(deck, "topology") != nullptr || entry_of_type(deck, "coulomb") != nullptr ||
         deck.find("constraints") != nullptr || system.find("water") != nullptr;
}

void read_topology_file(StartingSystem& start, Node& section, const SystemContext& context,
                        Problems& problems) {
  const Location where = section["topology"].where;
  TopologyFile file =
      located(where, [&] { return read_any_topology(start, section, context, problems); });
  for (const std::string& name : file.unused_defines)
    problems.object(section["defines"].where,
                    fmt::format("no file of the topology asks for '{}', so it would have no "
                                "effect. Correct it, or remove it from system.defines",
                                name));
  System& system = start.system;
  if (file.masses.size() != system.atoms.size())
    throw LocatedError(where, fmt::format("the topology has {} atoms, and system.file has {}",
                                          file.masses.size(), system.atoms.size()));

  match_structure(start, file, section, problems);
  check_cell(start, file, section, context, problems);
  check_lennard_jones(file, where, *context.deck, problems);
  system.species = std::move(file.species);
  for (std::size_t id = 0; id < system.atoms.size(); ++id) {
    if (file.masses[id] != 0 &&
        !(file.masses[id] >= lightest_mass && file.masses[id] <= heaviest_mass))
      throw LocatedError(where, fmt::format("the mass of atom {} is out of range", id + 1));
    system.atoms[id].species = file.species_of[id];
    system.atoms[id].mass = static_cast<float>(file.masses[id]);
  }
  start.draft.topology = std::move(file.topology);
  start.draft.state_b = std::move(file.state_b);
  start.draft.rigid_water = file.settles;
  start.draft.provenance = std::move(file.provenance);
  assign_masses(system, true, section, context);
}

}  // namespace lockstep
