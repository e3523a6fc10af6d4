#include "deck/molecules/defaults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "deck/molecules/molecule_parts.hpp"
#include "deck/stages/stage_parts.hpp"
#include "deck/validate.hpp"
#include "forces/coulomb/coulomb_potential.hpp"

namespace lockstep {
namespace {

/// Returns the keys of the file's electrostatics, or nothing if the default will do.
std::string electrostatics_in(const OpenmmSettings& file, bool own_cutoff) {
  // Lockstep's field also acts on excluded pairs, which changes the forces.
  if (file.reaction_field)
    throw LocatedError(
        file.where,
        fmt::format("OpenMM's reaction field, which leaves out the excluded pairs, is not "
                    "implemented. To run with GROMACS's, give the topology entry electrostatics: "
                    "{{method: reaction-field, dielectric: {:g}}}",
                    *file.reaction_field));
  if (file.alpha && !own_cutoff)
    return fmt::format("{{method: pme, alpha: {:.15g}, mesh: [{}, {}, {}]}}", *file.alpha,
                       smooth_size(std::max(file.mesh[0], 6u)),
                       smooth_size(std::max(file.mesh[1], 6u)),
                       smooth_size(std::max(file.mesh[2], 6u)));
  return file.ewald_tolerance ? fmt::format("{{method: pme, tolerance: {}}}", *file.ewald_tolerance)
                              : "";
}

void add_pair_settings(Node& entry, const Node& deck, const OpenmmSettings& file) {
  const auto offer = [&](const std::string& key, const std::string& value) {
    if (entry.find(key) == nullptr && !value.empty())
      entry.set(key, parse_yaml_at(value, file.where));
  };
  const bool own_cutoff = entry.find("cutoff") != nullptr;
  offer("cutoff", file.cutoff ? fmt::format("{:.15g}", *file.cutoff) : "none");
  if (entry["cutoff"].text == "none") return;
  if (entry.find("electrostatics") == nullptr && entry_of_type(deck, "coulomb") == nullptr)
    offer("electrostatics", electrostatics_in(file, own_cutoff));
  offer("truncation", file.switch_from ? "potential-switch" : "none");
  const std::string truncation = entry["truncation"].text;
  if (file.switch_from && truncation.ends_with("switch"))
    offer("switch_from", fmt::format("{:.15g}", *file.switch_from));
  if (truncation != "none" && truncation != "potential-switch") return;
  const Node* tail = entry.find("tail_correction");
  if (file.c4_tail && (tail == nullptr || tail->is_true() == file.tail)) offer("c4_tail", "true");
  offer("tail_correction", file.tail ? "true" : "false");
}

}  // namespace

std::optional<OpenmmSettings> openmm_settings_of(const Node& system,
                                                 const std::filesystem::path& folder) {
  if (system.find("topology") == nullptr) return std::nullopt;
  Node name = system["topology"];
  return located(name.where, [&]() -> std::optional<OpenmmSettings> {
    // The reader of the system reports a file that is missing, along with the deck's other faults.
    if (std::error_code absent; !std::filesystem::is_regular_file(folder / name.text, absent))
      return std::nullopt;
    const std::filesystem::path path = existing_file(name, folder);
    return is_xml(path) ? std::optional(read_openmm_settings(path)) : std::nullopt;
  });
}

void add_openmm_defaults(Node& deck, const std::filesystem::path& folder, Problems& problems) {
  if (unit_system(deck["units"].text).reduced()) return;
  const std::optional<OpenmmSettings> file = openmm_settings_of(deck["system"], folder);
  if (!file) return;
  for (Node& entry : deck.find("forces")->children) {
    if (entry["type"].text == "topology") add_pair_settings(entry, deck, *file);
  }
  if (file->cutoff && !file->box)
    set_default(*deck.find("system"), "periodic", "[false, false, false]");
  // The System lists its constraints, and water that has none is flexible.
  set_default(deck, "constraints", "none");
  validate_deck(deck);

  const std::span<const Node> stages = items_of(deck, "run");
  for (const auto& [key, force] : file->couplings) {
    const auto has_own = [&key = key](const Node& stage) { return stage.find(key) != nullptr; };
    if (std::ranges::none_of(stages, has_own))
      problems.warn(deck["system"]["topology"].where,
                    fmt::format("the System's {} is not used, and no stage has a '{}' in its place",
                                force, key));
  }
}

void set_default(Node& map, const std::string& key, const std::string& value) {
  if (map.find(key) == nullptr) map.set(key, parse_yaml_at(value, map.where));
}

void add_molecular_defaults(Node& deck, const StartingSystem& start, Problems& problems) {
  const Provenance& provenance = start.draft.provenance;
  const bool cut_off = !is_vacuum(deck) && !start.system.molecules().lennard_jones.empty();
  for (Node& entry : deck.find("forces")->children) {
    if (entry["type"].text != "topology") continue;
    if (provenance.charmm && cut_off && entry.find("truncation") == nullptr) {
      problems.add(entry.where,
                   "this is a CHARMM force field, which was fitted with a switch, so the entry "
                   "needs 'truncation'. CHARMM36 takes cutoff: 1.2 nm, truncation: force-switch "
                   "and switch_from: 1.0 nm. LAMMPS's lj/charmm styles take truncation: switch");
    }
    set_default(entry, "truncation", "none");
    // Amber and OpenMM both add a tail correction to a periodic system.
    const bool tail = provenance.program == Provenance::Program::amber && cut_off &&
                      start.system.boundary.open == std::array<bool, 3>{} &&
                      entry["truncation"].text == "none";
    set_default(entry, "tail_correction", tail ? "true" : "false");
  }
}

}  // namespace lockstep
