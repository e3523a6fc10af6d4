#include "state/device_topology.hpp"

#include <cmath>

namespace lockstep {

DeviceTopology::DeviceTopology(Device& device, const System& system, std::size_t slots)
    : source(system.topology),
      excludes(!system.molecules().exclusions.empty()),
      species_mask(kernel::host::mask_for(static_cast<u32>(system.species.size()))),
      exclusions(device, excludes ? system.atoms.size() + 1 + 2 * source->exclusions.size() : 0),
      slots_by_id(device, slots) {
  charge_unit = system.molecules().largest_charge_b * 0x1p-30;
  for (const double charge : system.molecules().charges)
    charge_unit = std::max(charge_unit, std::abs(charge) * 0x1p-30);
  if (!system.molecules().bonds.empty()) {
    light_mass = heaviest_mass;
    for (const Atom& atom : system.atoms) {
      species_by_id.push_back(atom.species);
      if (atom.mass > 0) light_mass = std::min(light_mass, 2 * atom.mass);
    }
  }
  if (!excludes) return;
  std::vector<u32> table(system.atoms.size() + 1, static_cast<u32>(exclusions.size()));
  const Partners excluded(source->exclusions, system.atoms.size());
  for (std::size_t id = 0; id < excluded.size(); ++id) {
    const std::span<const u32> partners = excluded[id];
    most_exclusions = std::max(most_exclusions, static_cast<u32>(partners.size()));
    table[id] = static_cast<u32>(table.size());
    table.insert(table.end(), partners.begin(), partners.end());
  }
  exclusions.upload(table);
}

u32 DeviceTopology::word_of(const Atom& atom, u32 id) const {
  if (charge_unit == 0) return atom.species;
  const double steps = source->fixed_charge(id) / charge_unit / (species_mask + 1);
  return static_cast<u32>(std::llround(steps)) * (species_mask + 1) + atom.species;
}

}  // namespace lockstep
