#include "step/tile_forces.hpp"

namespace lockstep {

PairLoader over_tiles(DeviceState& state, const TileList& list, const Tuning& tuning) {
  return [&, tuning](kernel::PairForm form) -> PairLaunch {
    const u32 teams = tuning.threads_per_atom;
    const auto program_for = [&](u32 size) { return tile_program(form, teams, size); };
    return [&, teams,
            forces = load_fitting<kernel::host::TileForcesSignature>(
                state.device, "tile_forces", tuning.group_size, program_for),
            tally = load_fitting<kernel::host::TileTallySignature>(state.device, "tile_tally",
                                                                   tuning.group_size, program_for)](
               const Buffer<kernel::PairRow>& table, const Sites& sites, kernel::PairPass pass,
               const TallyBuffers& tallies) mutable {
      if ((pass.actions & kernel::TALLY) != 0) {
        list.launch(tally, 0, table, sites.atoms, sites.embeddings, pass, tallies.stripes,
                    tallies.energies, tallies.virials);
      } else {
        list.launch(forces, team_bytes(forces.group_size(), teams), table, sites.atoms,
                    sites.embeddings, pass);
      }
    };
  };
}

}  // namespace lockstep
