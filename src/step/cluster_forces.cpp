#include "step/cluster_forces.hpp"

namespace lockstep {

ClusterForces::ClusterForces(DeviceState& state, const Tally& tally, const ForceField& force_field,
                             const ClusterList& list)
    : PairForces(state, tally, force_field),
      list_(list),
      forces_(state.device, common_program(), "pair_forces", 1),
      deliver_forces_(state.device, common_program(), "deliver_forces", 1),
      energies_(state.device, common_program(), "pair_energies", 1),
      deliver_energies_(state.device, common_program(), "deliver_energies", 1) {}

void ClusterForces::launch(const Buffer<kernel::PairRow>& table, kernel::PairPass pass) {
  const auto run = [&](const PartKernel& kernel) {
    list_.launch(kernel, table, pass, tally_.stripes(), state_.energies);
  };
  if ((pass.actions & kernel::TALLY) != 0) {
    run(energies_);
    run(deliver_energies_);
  }
  run(forces_);
  run(deliver_forces_);
}

}  // namespace lockstep
