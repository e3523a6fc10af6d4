#include "step/cluster_forces.hpp"

namespace lockstep {

PairLoader over_clusters(DeviceState& state, const ClusterList& list) {
  return [&](kernel::PairForm form) -> PairLaunch {
    const bool own = form.potential == kernel::POTENTIAL_LENNARD_JONES;
    std::vector<Kernel<kernel::host::ClusterPairsSignature>> kernels;
    for (const char* name : {own ? "lennard_jones_energies" : "pair_energies", "deliver_energies",
                             own ? "lennard_jones_forces" : "pair_forces", "deliver_forces"})
      kernels.emplace_back(state.device, force_program(), name, 1);
    return [&, kernels](const Buffer<kernel::PairRow>& table, const Sites& sites,
                        kernel::PairPass pass, const TallyBuffers& tallies) {
      for (const auto& one : std::span(kernels).last((pass.actions & kernel::TALLY) != 0 ? 4 : 2))
        list.launch(one, table, sites.atoms, sites.embeddings, pass, tallies.stripes,
                    tallies.energies, tallies.virials);
    };
  };
}

}  // namespace lockstep
