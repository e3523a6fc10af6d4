#pragma once

#include "cpu/host.hpp"
#include "device/buffer.hpp"
#include "state/domain.hpp"

namespace lockstep {

/// What lists and pair kernels need of a topology. All replicas share it.
struct DeviceTopology {
  /// The first rank works it out for all.
  DeviceTopology(Device& device, Domain& domain, const System& system, std::size_t slots);

  /// The fourth word of an atom's Position.
  u32 word_of(const Atom& atom, u32 id) const;

  /// May be null. On the ranks after the first it is empty.
  std::shared_ptr<const Topology> source;
  bool excludes = false;
  u32 most_exclusions = 0;  ///< Of one atom.
  u32 species_mask;
  std::vector<u32> species_by_id;  ///< Empty unless there are bonds, and all replicas agree in it.
  double charge_unit = 0;          ///< Of kernel's charge_of. Zero if there are no charges.
  /// Hydrogens swing far in a few steps, and heavier atoms than this do not. Zero with no bonds.
  float light_mass = 0;
  Buffer<u32> exclusions;
  Buffer<u32> slots_by_id;
};

}  // namespace lockstep
