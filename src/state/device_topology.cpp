#include "state/device_topology.hpp"

#include <cmath>

namespace lockstep {

DeviceTopology::DeviceTopology(Device& device, const System& system, std::size_t slots)
    : source(system.topology),
      excludes(!system.molecules().exclusions.empty()),
      species_mask(kernel::host::mask_for(static_cast<u32>(system.species.size()))),
      exclusions(device, 0),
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
  std::vector<u32> table(system.atoms.size()), offsets;
  std::map<std::vector<u32>, u32> known;
  const Partners excluded(source->exclusions, system.atoms.size());
  for (u32 id = 0; id < excluded.size(); ++id) {
    offsets = {static_cast<u32>(excluded[id].size())};
    for (const u32 partner : excluded[id]) offsets.push_back(partner - id);
    most_exclusions = std::max(most_exclusions, offsets[0]);
    const auto [list, is_new] = known.try_emplace(offsets, static_cast<u32>(table.size()));
    if (is_new) table.insert(table.end(), offsets.begin(), offsets.end());
    table[id] = list->second;
  }
  exclusions.assign(table);
}

u32 DeviceTopology::word_of(const Atom& atom, u32 id) const {
  if (charge_unit == 0) return atom.species;
  const double steps = source->fixed_charge(id) / charge_unit / (species_mask + 1);
  return static_cast<u32>(std::llround(steps)) * (species_mask + 1) + atom.species;
}

}  // namespace lockstep
