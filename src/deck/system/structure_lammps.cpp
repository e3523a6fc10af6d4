// A LAMMPS data file as the structure, or as the topology.
#include <fmt/format.h>

#include <algorithm>

#include "deck/molecules/molecule_parts.hpp"
#include "deck/system/species.hpp"
#include "deck/system/system_parts.hpp"
#include "formats/structure/lammps_data.hpp"
#include "formats/text.hpp"

namespace lockstep {
namespace {

std::string atom_style_of(const Node& section) {
  return section.find("atom_style") != nullptr ? section["atom_style"].text : "";
}

/// An export's title has words such as "boundary p p s, dimension 3". The deck overrides them.
Boundary boundary_of(const std::filesystem::path& path, const Node& section) {
  const std::string title = LineReader(path).next().value_or("");
  const std::vector<std::string_view> words = split(title, " ,");
  Boundary boundary;
  if (const auto at = std::ranges::find(words, "boundary");
      words.end() - at > 5 && at[4] == "dimension") {
    boundary.open = {at[1] == "s", at[2] == "s", at[3] == "s"};
    boundary.flat = at[5] == "2";
  }
  if (section.find("dimension") != nullptr) boundary.flat = is_flat(section);
  boundary.open = open_axes(section).value_or(boundary.open);
  boundary.open[2] |= boundary.flat;
  return boundary;
}

/// `real` and `metal` units differ only for velocities and coefficients. `differing` names which of
/// those the run takes from the file, if either.
void check_title_units(const LammpsStructure& data, std::string_view differing,
                       const Location& where, const SystemContext& context, Problems& problems) {
  if (data.units.empty() || data.units == context.units.name) return;
  const bool same_lengths =
      !context.units.reduced() && (data.units == "real" || data.units == "metal");
  if (same_lengths && differing.empty()) return;
  problems.object(
      where, fmt::format("its title says that it is in {0} units, but its {1} would be read in {2} "
                         "units. Set the deck's units to the file's{3}, or correct the title",
                         data.units, same_lengths ? differing : "values", context.units.name,
                         same_lengths && differing == "velocities"
                             ? ", or draw new ones with system.velocities"
                             : ""));
}

bool uses_coefficients(const LammpsStructure& data, const SystemContext& context) {
  return !data.coefficients.sections.empty() && entry_of_type(*context.deck, "topology") != nullptr;
}

/// LAMMPS replaces a data file's masses by those of an EAM file, so many files have placeholders.
void check_potential_masses(const System& system, const Node& section, const SystemContext& context,
                            Problems& problems) {
  std::vector<bool> seen(system.species.size());
  for (const Atom& atom : system.atoms) {
    if (seen[atom.species]) continue;
    seen[atom.species] = true;
    const std::string& name = system.species[atom.species];
    const Node* masses = section.find("masses");
    if (!context.masses.contains(name) || (masses != nullptr && masses->find(name) != nullptr))
      continue;
    const double expected = context.masses.at(name);
    if (std::abs(atom.mass - expected) <= 0.01 * expected) continue;
    problems.object(
        section.key_where,
        fmt::format("{0} has the mass {1:g} in the data file and {2:g} in the potential "
                    "file. Say which is meant: add masses: {{{0}: {2:g}}} to system",
                    name, atom.mass, expected));
  }
}

void name_and_weigh(LammpsStructure& data, const Node& section, const SystemContext& context,
                    Problems& problems) {
  if (const Node* names = section.find("species"))
    name_numbered_species(data.system.species, *names);
  assign_masses(data.system, data.has_masses, section, context);
  check_potential_masses(data.system, section, context, problems);
}

}  // namespace

StartingSystem read_lammps(Node& section, const std::filesystem::path& path,
                           const SystemContext& context, Problems& problems) {
  const Boundary boundary = boundary_of(path, section);
  LammpsRequest request = {atom_style_of(section), boundary.open, is_vacuum(*context.deck)};
  if (section.find("region") == nullptr && section.find("vacancies") == nullptr)
    request.admit = [&](double atoms, double density) { admit(section, context, atoms, density); };
  LammpsStructure data = read_lammps_data(path, request, problems);

  // With system.topology, this file gives only the state.
  const bool alone = section.find("topology") == nullptr;
  const auto moves = [](const Atom& atom) { return atom.velocity != decltype(atom.velocity){}; };
  const bool moving = !draws_velocities(section) && std::ranges::any_of(data.system.atoms, moves);
  check_title_units(data,
                    alone && uses_coefficients(data, context) ? "coefficients"
                    : moving                                  ? "velocities"
                                                              : "",
                    section["file"].where, context, problems);
  if (alone) name_and_weigh(data, section, context, problems);
  data.system.boundary = boundary;
  data.system.origin = {data.corner, std::move(data.ids)};
  if (!alone) return {std::move(data.system)};
  return {std::move(data.system),
          {},
          {std::move(data.topology),
           std::move(data.coefficients),
           false,
           {Provenance::Program::lammps}}};
}

TopologyFile read_data_topology(StartingSystem& start, const std::filesystem::path& path,
                                const Node& section, const SystemContext& context,
                                Problems& problems) {
  LammpsStructure data =
      read_lammps_data(path, {.atom_style = atom_style_of(section), .boxless = true}, problems);
  check_title_units(data, uses_coefficients(data, context) ? "coefficients" : "",
                    section["topology"].where, context, problems);
  name_and_weigh(data, section, context, problems);
  TopologyFile file{.species = data.system.species,
                    .topology = std::move(data.topology),
                    .provenance = {Provenance::Program::lammps}};
  for (const Atom& atom : data.system.atoms) {
    file.species_of.push_back(atom.species);
    file.masses.push_back(atom.mass);
  }
  start.system.origin.ids = std::move(data.ids);
  start.draft.typed = std::move(data.coefficients);
  return file;
}

}  // namespace lockstep
