#include "step/instability.hpp"

#include <fmt/core.h>

#include <limits>

namespace lockstep {
namespace {

std::string label(const System& system, u32 id) {
  return fmt::format("{} ({})", id + 1, system.species[system.atoms[id].species]);
}

/// The atom that is deepest inside the cutoff of this one.
u32 closest_partner(const System& system, const ForceField& force_field, u32 id) {
  const Atom& atom = system.atoms[id];
  u32 closest = id;
  double least = std::numeric_limits<double>::infinity();
  for (u32 other = 0; other < system.atoms.size(); ++other) {
    const double distance =
        norm(system.box.separation(atom.position, system.atoms[other].position));
    for (const ForceEntry& entry : force_field.entries) {
      const double cutoff = entry.cutoff(atom.species, system.atoms[other].species);
      if (other != id && distance < cutoff && distance / cutoff < least) {
        least = distance / cutoff;
        closest = other;
      }
    }
  }
  return closest;
}

std::string advice(const ForceField& force_field, u32 a, u32 b, double distance, u64 step) {
  for (const ForceEntry& entry : force_field.entries) {
    const auto* pairs = entry.as<PairEntry>();
    const PairTable* table = pairs != nullptr ? pairs->pair(a, b).table.get() : nullptr;
    if (table != nullptr && distance < table->force.first())
      return fmt::format("Their table begins at {:g}. Extend it inward.", table->force.first());
  }
  return step == 0 ? "They overlap in the starting structure. Check it, its box and the units, or "
                     "begin with a 'minimize' stage."
                   : "Try a smaller timestep or a lower temperature.";
}

}  // namespace

std::string describe_fault(const kernel::Flags& flags, const System& system,
                           const ForceField& force_field, u64 step) {
  if (flags.fast_atom != NEVER) {
    return fmt::format(
        "step {}: atom {} would cross a quarter of the box in one step.\n"
        "  Try a smaller timestep, or look for overlapping atoms.",
        step, label(system, flags.fast_atom));
  }
  const u32 id = flags.crowded_atom;
  const u32 partner = closest_partner(system, force_field, id);
  const double distance =
      norm(system.box.separation(system.atoms[id].position, system.atoms[partner].position));
  return fmt::format(
      "step {}: atoms {} and {} are {:.3g} apart, and their force is out of range.\n  {}", step,
      label(system, id), label(system, partner), distance,
      advice(force_field, system.atoms[id].species, system.atoms[partner].species, distance, step));
}

}  // namespace lockstep
