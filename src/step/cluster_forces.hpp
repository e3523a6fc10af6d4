#pragma once

#include "step/cluster_list.hpp"
#include "step/pair_forces.hpp"

namespace lockstep {

/// Pair forces over a ClusterList.
class ClusterForces final : public PairForces {
 public:
  ClusterForces(DeviceState& state, const Tally& tally, const ForceField& force_field,
                const ClusterList& list);

 private:
  using PartKernel = Kernel<kernel::host::ClusterPairsSignature>;

  void launch(const Buffer<kernel::PairRow>& table, kernel::PairPass pass) override;

  const ClusterList& list_;
  PartKernel forces_;
  PartKernel deliver_forces_;
  PartKernel energies_;
  PartKernel deliver_energies_;
};

}  // namespace lockstep
