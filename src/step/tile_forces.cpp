#include "step/tile_forces.hpp"

#include "step/pair_table.hpp"

namespace lockstep {

TileForces::TileForces(DeviceState& state, const Tally& tally, const ForceField& force_field,
                       const TileList& list, const Tuning& tuning)
    : PairForces(state, tally, force_field), list_(list), teams_(tuning.threads_per_atom) {
  for (const PairEntry& entry : force_field.entries) {
    const auto program_for = [&](u32 size) {
      return tile_program(pair_form(entry, state.boxes), tuning.threads_per_atom, size);
    };
    forces_.push_back(load_fitting<kernel::host::TileForcesSignature>(
        state.device, "tile_forces", tuning.group_size, program_for));
    tallies_.push_back(load_fitting<kernel::host::TileTallySignature>(
        state.device, "tile_tally", tuning.group_size, program_for));
  }
}

void TileForces::launch(const Buffer<kernel::PairRow>& table, kernel::PairPass pass) {
  if ((pass.actions & kernel::TALLY) != 0) {
    list_.launch(tallies_[pass.entry], 0, table, pass, tally_.stripes(), state_.energies);
  } else {
    auto& forces = forces_[pass.entry];
    list_.launch(forces, team_bytes(forces.group_size(), teams_), table, pass);
  }
}

}  // namespace lockstep
