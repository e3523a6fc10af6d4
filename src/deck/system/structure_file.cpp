#include <fmt/format.h>

#include <algorithm>

#include "deck/molecules/defaults.hpp"
#include "deck/molecules/molecule_parts.hpp"
#include "deck/stages/stage_parts.hpp"
#include "deck/system/replication.hpp"
#include "deck/system/species.hpp"
#include "deck/system/structure_formats.hpp"
#include "deck/system/system_parts.hpp"
#include "model/build/room.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

/// If there is no box, all axes are open, and any box serves until one is fitted to the atoms.
Box box_for(const Coordinates& file, const Node& section, bool vacuum) {
  const Node* given = section.find("box");
  if (given != nullptr && file.box && !vacuum)
    throw LocatedError(given->key_where, "the file has a box, so system.box must be left out");
  if (given != nullptr && !vacuum) return Box(read_box(*given));
  return file.box && !vacuum ? Box(*file.box) : Box::orthogonal({100, 100, 100});
}

/// Makes a system of the coordinates that a format's reader gives.
StartingSystem read_coordinates(const StructureFormat& format, const Node& section,
                                const fs::path& path, const SystemContext& context,
                                Problems& problems) {
  const auto frame =
      section.find("frame") != nullptr ? std::optional(section["frame"].integer) : std::nullopt;
  Coordinates file =
      std::get<StructureFormat::CoordinateReader>(format.reader)(path, frame, problems);
  const bool alone = section.find("topology") == nullptr;
  if (alone && file.species.empty())
    throw LocatedError(section["file"].where,
                       fmt::format("{} has only coordinates. Add its {} as system.topology",
                                   format.noun, format.topology_noun));

  const bool vacuum = is_vacuum(*context.deck);
  if (!file.box && !vacuum && section.find("box") == nullptr) {
    if (const auto settings = openmm_settings_of(section, context.folder)) file.box = settings->box;
  }
  StartingSystem start{{box_for(file, section, vacuum)}};
  System& system = start.system;
  if (vacuum || (!file.box && section.find("box") == nullptr)) {
    if (open_axes(section).value_or(std::array{true, true, true}) != std::array{true, true, true})
      throw LocatedError(section["periodic"].where,
                         "there is no box, so no direction can be periodic");
    system.boundary.open = {true, true, true};
  }
  const double speed = context.units.convert(1, "A/ps", Dimension::velocity);
  for (std::size_t id = 0; id < file.positions.size(); ++id) {
    Atom& atom = system.atoms.emplace_back(Atom{system.box.locate(file.positions[id])});
    if (!file.velocities.empty()) system.set_velocity(atom, speed * file.velocities[id]);
    if (alone) require_plain_name(file.species[id], section["file"].where);
    if (alone) atom.species = species_number(system.species, file.species[id]);
  }
  if (alone) assign_masses(system, false, section, context);
  start.draft.topology.labels = file.labels;
  return start;
}

/// Refuses the keys that the format does not take, and reads the file.
StartingSystem read_as(const StructureFormat& format, Node& section, const fs::path& path,
                       const SystemContext& context, Problems& problems) {
  const auto* read_whole = std::get_if<StructureFormat::SystemReader>(&format.reader);
  const auto* read_text = std::get_if<StructureFormat::TextReader>(&format.reader);
  if (!format.lammps_data) refuse_keys(section, {"atom_style"}, "a file that is not LAMMPS data");
  if (read_whole == nullptr && read_text == nullptr)
    require_real_units(context, section["file"].where);
  if (!format.takes_frame) refuse_keys(section, {"frame"}, format.noun);
  if (!format.takes_box) refuse_keys(section, {"box"}, format.noun);
  if (read_text != nullptr)
    return read_text_structure(*read_text, section, path, context, problems);
  return read_whole != nullptr ? (*read_whole)(section, path, context, problems)
                               : read_coordinates(format, section, path, context, problems);
}

/// Applies `region` and `vacancies`. The atoms that are left keep their ids, labels and charges.
void cut_out(StartingSystem& start, const Node& section, u64 seed) {
  System& system = start.system;
  const std::vector<Atom> before = system.atoms;
  const Region region = read_region(section.find("region"), system.box, system.origin.corner);
  std::erase_if(system.atoms,
                [&](const Atom& atom) { return !region.contains(start.place_of(atom)); });
  thin_out(system, section, seed);

  const auto keep_survivors = [&](auto& by_atom) {
    if (by_atom.empty()) return;
    std::size_t kept = 0;
    for (std::size_t id = 0; kept < system.atoms.size(); ++id) {
      if (before[id] == system.atoms[kept]) by_atom[kept++] = by_atom[id];
    }
    by_atom.resize(kept);
  };
  keep_survivors(system.origin.ids);
  keep_survivors(start.draft.topology.labels);
  keep_survivors(start.draft.topology.charges);
}

}  // namespace

StartingSystem read_structure_file(Node& section, const SystemContext& context,
                                   Problems& problems) {
  const Location where = section["file"].where;
  const StructureFormat* format = structure_format_of(section);
  const fs::path path = existing_file(*section.find("file"), context.folder);
  if (format == nullptr) {
    const std::string choices = list_structure_formats([](const StructureFormat& one) {
      return one.earlier_run ? one.name + " for " + one.noun : one.name;
    });
    throw LocatedError(where, "the file's name does not say its format. Add format: " + choices);
  }
  format = &format_by_contents(*format, path);
  // A topology decides the species and the masses, so the structure is read without their keys.
  Node own = section;
  const bool has_topology = section.find("topology") != nullptr;
  if (has_topology) own.remove("masses");
  for (const char* key : {"species", "atom_style"}) {
    if (has_topology && !format->lammps_data) own.remove(key);
  }
  StartingSystem start = read_as(*format, own, path, context, problems);
  if (const Node* frame = own.find("frame")) section.set("frame", *frame);
  if (has_topology) read_topology_file(start, section, context, problems);
  const Topology& topology = start.draft.topology;
  if (has_topology || !topology.bonds.empty() || !topology.terms.empty())
    refuse_keys(section, {"region", "vacancies"}, "molecules");
  for (std::size_t axis = 0; axis < 3 && format->pads_open_axes; ++axis) {
    if (!start.system.boundary.open[axis] || copies_of(section)[axis] == 1) continue;
    problems.object(section["replicate"].children[axis].where,
                    "the file has no period along this open axis, so replicate must be 1 there");
  }

  set_boundary(start, section);
  System& system = start.system;
  const double density = static_cast<double>(system.atoms.size()) / system.box.volume();
  if (section.find("region") != nullptr || section.find("vacancies") != nullptr)
    cut_out(start, section, context.seed);
  admit(section, context, static_cast<double>(system.atoms.size()), density,
        topology_bytes_per_atom(start.draft.topology, system.atoms.size()));
  return start;
}

System read_same_atoms(const System& system, Node section, Node& given, std::string_view name,
                       const SystemContext& context) {
  // It is read as system.file is, so that the topology checks the order of its atoms.
  for (const char* key : {"frame", "format", "replicate", "region", "vacancies"})
    section.remove(key);
  for (const Node& key : given.children) section.set(key.key, key);
  Problems problems;
  std::optional<System> read;
  problems.attempt(given.where,
                   [&] { read = read_structure_file(section, context, problems).system; });
  try {
    problems.throw_if_any();
  } catch (const InputError& error) {
    throw LocatedError(
        given.where,
        fmt::format("{} must have the atoms of system.file, but read in its place it gives:\n{}",
                    name, error.what()));
  }
  given.find("file")->text = section["file"].text;
  if (read.value().atoms.size() != system.atoms.size())
    throw LocatedError(given.where,
                       fmt::format("this structure has {} atoms, and the system has {}",
                                   read.value().atoms.size(), system.atoms.size()));
  return std::move(read).value();
}

}  // namespace lockstep
