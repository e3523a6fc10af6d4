// A structure that is a TextStructure, or a frame of an earlier run.
#include <fmt/format.h>

#include <algorithm>

#include "deck/molecules/molecule_parts.hpp"
#include "deck/stages/stage_parts.hpp"
#include "deck/system/species.hpp"
#include "deck/system/structure_formats.hpp"
#include "deck/system/system_parts.hpp"
#include "formats/structure/stored_structure.hpp"

namespace lockstep {
namespace {

/// True if a group or a stage, by the deck's `section`, has this key.
bool any_item_has(const Node& deck, const char* section, const char* key) {
  const Node* items = deck.find(section);
  return items != nullptr && std::ranges::any_of(items->children, [&](const Node& item) {
           return item.find(key) != nullptr;
         });
}

void adopt_file_units(TextStructure& structure, const std::filesystem::path& path,
                      const UnitSystem& units, const Location& where, Problems& problems) {
  const auto among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, structure.named_units) > 0;
  };
  if (among({"lj", "metal", "real"})) {
    try {
      convert_units(structure.system, path, structure.named_units, units);
    } catch (const InputError& error) {
      problems.object(where, fmt::format("{}. Set units: {}", error.what(), structure.named_units));
    }
  } else if (among({"si", "cgs", "electron", "micro", "nano", "nm", "bohr", "au", "atomic"})) {
    problems.object(where, fmt::format("the file says units={}, which cannot be converted. Give "
                                       "its numbers in the deck's units, and remove that key",
                                       structure.named_units));
  }
}

void adopt_file_motion(TextStructure& structure, const Node& section, const UnitSystem& units,
                       Problems& problems) {
  const Location& where = section["file"].where;
  const bool same_masses = structure.has_velocities || structure.apply_momenta(units);
  if (draws_velocities(section)) return;
  if (!same_masses) {
    problems.warn(where,
                  "the file's momenta are for other masses than this run has. The atoms keep their "
                  "velocities, so their temperature changes");
  }
  // ASE carries a column of velocities along unchanged while it moves the atoms.
  if (structure.has_velocities && !structure.momenta_agree(units)) {
    problems.object(where,
                    "the file has both velocities and momenta, and they disagree. Remove the "
                    "column that is out of date, or draw new ones with system.velocities");
  }
  if (!structure.stray_velocity.empty()) {
    problems.object(where, fmt::format("the column '{}' is a part of a velocity. Name the three "
                                       "as one, vel:R:3, or draw new ones with system.velocities",
                                       structure.stray_velocity));
  }
}

/// Refuses a deck that would pass over the file's fixed atoms, or mistake its ids.
void check_file_atoms(const TextStructure& structure, const Node& section, const Node& deck,
                      Problems& problems) {
  const Location& where = section["file"].where;
  if (structure.fixed_atoms > 0 && !items_of(deck, "run").empty() &&
      !any_item_has(deck, "run", "freeze") && !any_item_has(deck, "run", "move")) {
    problems.object(where, fmt::format("the file's move_mask or selective_dynamics fixes {} atoms, "
                                       "and no stage does. Name them in groups and give the stages "
                                       "'freeze', or remove those flags",
                                       structure.fixed_atoms));
  }
  if (structure.shuffled &&
      (section.find("topology") != nullptr || any_item_has(deck, "groups", "ids") ||
       any_item_has(deck, "groups", "index"))) {
    problems.object(where,
                    "the file's column id does not rise, so the numbers in a group's ids or in "
                    "system.topology could mean ids or lines. Sort the file by id, or remove that "
                    "column");
  }
}

/// The file's charges count if the forces use charges, and the deck does not give them all.
bool needs_file_charges(const System& system, const Node& section, const Node& deck) {
  const Node* given = section.find("charges");
  return is_molecular(deck) && std::ranges::any_of(system.species, [&](const std::string& name) {
           return given == nullptr || given->find(name) == nullptr;
         });
}

}  // namespace

StartingSystem read_stored(Node& section, const std::filesystem::path& path,
                           const SystemContext& context, Problems& problems) {
  const Location where = section["file"].where;
  if (const Node* box = section.find("box"))
    throw LocatedError(box->key_where, "the file has a box, so system.box must be left out");
  const Node* frame = section.find("frame");
  StoredStructure stored = read_stored_structure(
      path, frame != nullptr ? std::optional(frame->integer) : std::nullopt, context.units);
  const u64 hash = state_hash(stored.system, stored.step, 0);
  if (stored.frame && frame == nullptr)
    section.set("frame", parse_yaml_at(std::to_string(*stored.frame), where)).integer =
        *stored.frame;
  if (!stored.has_velocities && !draws_velocities(section)) {
    problems.warn(where,
                  "this trajectory has no velocities, so the atoms start at rest. Add velocities "
                  "to system, or start from checkpoint.h5");
  }
  if (const Node* names = section.find("species"))
    name_numbered_species(stored.system.species, *names);
  assign_masses(stored.system, true, section, context);
  System& system = stored.system;
  system.box = Box(system.box.vectors());
  system.groups.clear();
  system.extended = {};
  system.stages_begun = 0;
  const auto along = [&](std::size_t axis) {
    return system.boundary.open[axis] ? system.boundary.offset[axis] : system.origin.corner[axis];
  };
  system.origin.corner = {along(0), along(1), along(2)};
  return {std::move(system), hash};
}

StartingSystem read_text_structure(StructureFormat::TextReader reader, const Node& section,
                                   const std::filesystem::path& path, const SystemContext& context,
                                   Problems& problems) {
  const Node& file = section["file"];
  FrameRequest request{.open = open_axes(section),
                       .flat = is_flat(section),
                       .with_sites = section.find("topology") != nullptr,
                       .by_type = section.find("species") != nullptr};
  if (const Node* frame = section.find("frame")) request.frame = frame->integer;
  if (const Node* box = section.find("box")) request.box = read_box(*box);
  TextStructure structure = reader(path, request);
  for (const std::string& warning : structure.warnings) problems.warn(file.where, warning);
  System& system = structure.system;
  if (const Node* names = section.find("species")) name_numbered_species(system.species, *names);
  assign_masses(system, structure.has_masses, section, context);
  adopt_file_units(structure, path, context.units, file.where, problems);
  adopt_file_motion(structure, section, context.units, problems);
  check_file_atoms(structure, section, *context.deck, problems);

  TopologyDraft draft;
  draft.topology.labels = std::move(structure.labels);
  if (needs_file_charges(system, section, *context.deck)) {
    draft.topology.charges = std::move(structure.charges);
  } else if (section.find("charges") == nullptr &&
             std::ranges::any_of(structure.charges, [](double charge) { return charge != 0; })) {
    problems.warn(file.where,
                  "its charges are not used, since no entry of forces is of type coulomb. Add one, "
                  "or set charges: none in system");
  }
  return {std::move(system), {}, std::move(draft)};
}

}  // namespace lockstep
