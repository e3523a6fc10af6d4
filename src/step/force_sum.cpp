#include "step/force_sum.hpp"

#include "step/pair_table.hpp"

namespace lockstep {

ForceSum::ForceSum(DeviceState& state, const Tally& tally, const ForceField& force_field,
                   const NeighborSearch*, const PairLoader& loader) {
  for (const PairEntry& entry : force_field.entries) {
    const kernel::PairPass pass = {.form = pair_form(entry, state.boxes),
                                   .entry = static_cast<u32>(entries_.size()),
                                   .total_count = tally.total_count(),
                                   .narrow_bound = narrow_bound(entry)};
    entries_.push_back(
        {pass, Buffer<kernel::PairRow>(state.device, entry.pairs.size()), loader(pass.form)});
    entries_.back().table.upload(pair_table(entry, state.units));
  }
}

void ForceSum::compute(u32 actions, u32 elapsed) {
  for (const Entry& entry : entries_) {
    kernel::PairPass pass = entry.pass;
    pass.elapsed = elapsed;
    pass.actions = &entry == &entries_.back() ? actions : actions & ~u32{kernel::BEGIN_STEP};
    if (pass.entry > 0) pass.actions |= kernel::ADD_FORCE;
    entry.launch(entry.table, pass);
  }
}

}  // namespace lockstep
