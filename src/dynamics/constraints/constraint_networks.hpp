#pragma once

#include "dynamics/constraints/network_tables.hpp"
#include "dynamics/dynamics_state.hpp"

namespace lockstep {

inline Program network_program(u32 group_size) {
  return {"dynamics/constraints/network/gpu/kernels.h",
          {{"GROUP_SIZE", std::to_string(group_size)}}};
}

/// Moves the atoms of the constraint groups that are neither triangles nor stars. Each call does
/// for them what the kernel of that name does for the others.
class ConstraintNetworks {
 public:
  ConstraintNetworks(DynamicsState& dynamics, const NetworkTables& tables);

  void move_constrained(u32 actions, u32 time) const;
  void add_constraint_virial() const;
  void project_descent() const;
  void restore_descent(const Buffer<kernel::host::Fire>& fires, u32 time) const;

 private:
  void launch(u32 passes, u32 actions, u32 time, const Buffer<kernel::host::Fire>& fires) const;

  DynamicsState& dynamics_;
  Device& device_ = dynamics_.state.device;
  kernel::host::NetworkJob job_;
  Buffer<kernel::host::Network> networks_;
  Buffer<kernel::host::NetworkLevel> levels_;
  Buffer<kernel::host::NetworkAtom> atoms_;
  Buffer<kernel::host::NetworkConstraint> constraints_;
  Buffer<kernel::host::FactorEntry> entries_;
  Buffer<u32> lists_;
  Buffer<kernel::host::Fire> no_fires_{device_, 0};
  Buffer<kernel::host::AtomWork> atom_work_{device_,
                                            u64{job_.atoms} * dynamics_.state.replica_count()};
  Buffer<kernel::host::ConstraintWork> constraint_work_{
      device_, u64{job_.constraints} * dynamics_.state.replica_count()};
  Buffer<float> factor_{device_, u64{job_.entries} * dynamics_.state.replica_count()};
  Kernel<kernel::host::NetworkSignature> solve_;
};

}  // namespace lockstep
