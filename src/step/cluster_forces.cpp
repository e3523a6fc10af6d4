#include "step/cluster_forces.hpp"

namespace lockstep {

PairLoader over_clusters(DeviceState& state, const Tally& tally, const ClusterList& list) {
  return [&](kernel::PairForm) -> PairLaunch {
    std::vector<Kernel<kernel::host::ClusterPairsSignature>> kernels;
    for (const char* name : {"pair_energies", "deliver_energies", "pair_forces", "deliver_forces"})
      kernels.emplace_back(state.device, force_program(), name, 1);
    return [&, kernels](const Buffer<kernel::PairRow>& table, kernel::PairPass pass) {
      for (const auto& one : std::span(kernels).last((pass.actions & kernel::TALLY) != 0 ? 4 : 2))
        list.launch(one, table, pass, tally.stripes(), state.energies);
    };
  };
}

}  // namespace lockstep
