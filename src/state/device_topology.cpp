#include "state/device_topology.hpp"

#include <cmath>

#include "state/pattern_table.hpp"

namespace lockstep {

DeviceTopology::DeviceTopology(Device& device, Domain& domain, const System& system,
                               std::size_t slots)
    : source(system.topology),
      species_mask(kernel::host::mask_for(static_cast<u32>(system.species.size()))),
      exclusions(device, 0),
      slots_by_id(device, slots) {
  const Topology& topology = system.molecules();
  charge_unit = topology.largest_charge_b * 0x1p-30;
  for (const double charge : topology.charges)
    charge_unit = std::max(charge_unit, std::abs(charge) * 0x1p-30);
  if (!topology.bonds.empty()) {
    light_mass = heaviest_mass;
    for (const Atom& atom : system.atoms) {
      species_by_id.push_back(atom.species);
      if (atom.mass > 0) light_mass = std::min(light_mass, 2 * atom.mass);
    }
  }
  exclusions.assign(domain.from_first([&] {
    if (topology.exclusions.empty()) return std::vector<u32>();
    const Partners excluded(topology.exclusions, system.atoms.size());
    return pattern_table(static_cast<u32>(excluded.size()), [&](u32 id, std::vector<u32>& offsets) {
      for (const u32 partner : excluded[id]) offsets.push_back(partner - id);
      const auto count = static_cast<u32>(excluded[id].size());
      most_exclusions = std::max(most_exclusions, count);
      return count;
    });
  }));
  domain.share([&](Wire& wire) { wire(most_exclusions, charge_unit, light_mass); });
  excludes = most_exclusions > 0;
}

u32 DeviceTopology::word_of(const Atom& atom, u32 id) const {
  if (charge_unit == 0) return atom.species;
  const double steps = source->fixed_charge(id) / charge_unit / (species_mask + 1);
  return static_cast<u32>(std::llround(steps)) * (species_mask + 1) + atom.species;
}

}  // namespace lockstep
