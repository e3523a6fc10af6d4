#include "state/faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace lockstep {
namespace {

/// The atom that is deepest inside the cutoff of this one.
u32 closest_partner(const System& system, const ForceField& force_field, u32 id) {
  const Atom& atom = system.atoms[id];
  u32 closest = id;
  double least = std::numeric_limits<double>::infinity();
  for (u32 other = 0; other < system.atoms.size(); ++other) {
    if (std::ranges::binary_search(system.molecules().exclusions, link_of(id, other))) continue;
    const double distance =
        norm(system.box.separation(atom.position, system.atoms[other].position));
    for (const ForceEntry& entry : force_field.entries) {
      const double cutoff = entry.potential->cutoff(atom.species, system.atoms[other].species);
      if (other != id && distance < cutoff && distance / cutoff < least) {
        least = distance / cutoff;
        closest = other;
      }
    }
  }
  return closest;
}

std::string explain_speed(const FaultScene& scene) {
  return fmt::format(
      "atom {} would cross a quarter of the box in one step.\n"
      "  Try a smaller timestep, or look for overlapping atoms.",
      scene.label(scene.culprit));
}

std::string advice_on_pair(const FaultScene& scene, u32 a, u32 b, double distance) {
  for (const ForceEntry& entry : scene.force_field.entries) {
    if (const auto advice = entry.potential->advice(a, b, distance)) return *advice;
  }
  return scene.step == 0 ? "They overlap in the starting structure. Check it, its box, the units "
                           "and any 'deform' that acts at once, or "
                           "begin with a 'minimize' stage."
                         : "Try a smaller timestep or a lower temperature.";
}

std::string explain_pair_force(const FaultScene& scene) {
  const System& system = scene.system;
  const u32 id = scene.culprit;
  const u32 partner = closest_partner(system, scene.force_field, id);
  const double distance = norm(system.separation(id, partner));
  return fmt::format(
      "atoms {} and {} are {:.3g} apart, and their force is out of range.\n  {}", scene.label(id),
      scene.label(partner), distance,
      advice_on_pair(scene, system.atoms[id].species, system.atoms[partner].species, distance));
}

}  // namespace

std::string FaultScene::label(u32 id) const {
  if (const std::vector<AtomLabel>& labels = system.molecules().labels;
      !labels.empty() && !labels[id].residue.empty())
    return fmt::format("{} ({} of {} {})", system.number_of(id), labels[id].name,
                       labels[id].residue, labels[id].residue_number);
  return fmt::format("{} ({})", system.number_of(id), system.species[system.atoms[id].species]);
}

const char* FaultScene::remedy() const {
  return step == 0 ? "Check the structure and its box, or begin with a 'minimize' stage."
                   : "Try a smaller timestep, or minimise first.";
}

Faults::Faults() : entries_(2) {
  entries_[kernel::FAULT_SPEED] = {{"speed", Fault::Origin::speed, explain_speed}};
  entries_[kernel::FAULT_PAIR_FORCE] = {
      {"pair force", Fault::Origin::pair_force, explain_pair_force}};
}

u32 Faults::number_of(const Entry& entry) {
  for (u32 number = 0; number < entries_.size(); ++number) {
    if (entries_[number].fault.name == entry.fault.name) return number;
  }
  if (entries_.size() == MOST_FAULTS) throw std::logic_error("MOST_FAULTS is too small");
  entries_.push_back(entry);
  return static_cast<u32>(entries_.size() - 1);
}

std::string Faults::explain(const kernel::Flags& flags, const System& system,
                            const ForceField& force_field, u64 step) const {
  u32 cause = NEVER;
  for (u32 number = 0; number < entries_.size(); ++number) {
    if (flags.culprits[number] == NEVER || entries_[number].warning) continue;
    if (cause == NEVER || entries_[number].fault.origin < entries_[cause].fault.origin)
      cause = number;
  }
  const Fault& fault = entries_.at(cause).fault;
  return fmt::format("step {}: {}", step,
                     fault.explain({system, force_field, step, flags.culprits[cause]}));
}

std::vector<std::string> Faults::warnings(const kernel::Flags& flags) const {
  std::vector<std::string> texts;
  for (u32 number = 0; number < entries_.size(); ++number) {
    if (flags.culprits[number] != NEVER && entries_[number].warning)
      texts.push_back(entries_[number].fault.name);
  }
  return texts;
}

}  // namespace lockstep
