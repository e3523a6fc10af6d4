#pragma once

#include "dynamics/host.hpp"
#include "model/stage.hpp"
#include "model/system.hpp"

namespace lockstep {

/// The restraints of all replicas, as the kernels read them.
struct RestraintRecords {
  std::vector<u32> numbers;  ///< Of each atom's record, or NEVER if nothing restrains it.
  std::vector<kernel::host::Restraint> records;
  std::vector<kernel::host::FlatRestraint> flats;

  /// Gives each of a replica's atoms the topology's restraints and the stage's, in the order of the
  /// ids and from `first_slot` on.
  kernel::host::Restraining add(const System& system, u32 atoms, const Stage& stage, u64 first_slot,
                                double force_quantum);
};
LOCKSTEP_CARRY(RestraintRecords, numbers, records, flats)

}  // namespace lockstep
