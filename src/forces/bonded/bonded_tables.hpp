#pragma once

#include <vector>

#include "device/device.hpp"
#include "forces/bonded/bonded_potential.hpp"
#include "forces/bonded/host.hpp"

namespace lockstep {

inline Program bonded_program(u32 group_size) {
  return {"forces/bonded/gpu/chunks.h", {{"GROUP_SIZE", std::to_string(group_size)}}};
}

struct KernelTerm {
  u32 kind;
  std::vector<double> values;
};

/// As kernels/forces/bonded/formulas.h takes it, with energies in `quantum` times length.
KernelTerm kernel_term(const BondedTerm& term, const BondedPotential& entry, double quantum);

/// Bonded terms as the kernel takes them. Terms that are alike share their values.
struct BondedTables {
  struct Entry {
    u32 index;  ///< In the force field.
    const BondedPotential& potential;
  };

  BondedTables() = default;
  BondedTables(const std::vector<Entry>& entries, double force_quantum);

  std::vector<kernel::host::BondedRecord> records;
  std::vector<u32> first_ids;  ///< Of each chunk.
  std::vector<float> values;
};

}  // namespace lockstep
