#include "step/pair_forces.hpp"

#include "step/pair_table.hpp"

namespace lockstep {

PairForces::PairForces(DeviceState& state, const Tally& tally, const ForceField& force_field)
    : state_(state), tally_(tally), wide_(state.device, common_program(), "wide_pair_forces") {
  for (const PairEntry& entry : force_field.entries) {
    const kernel::PairPass pass = {.form = pair_form(entry, state.boxes),
                                   .entry = static_cast<u32>(entries_.size()),
                                   .total_count = tally.total_count(),
                                   .narrow_bound = narrow_bound(entry)};
    entries_.push_back({pass, Buffer<kernel::PairRow>(state.device, entry.pairs.size())});
    entries_.back().table.upload(pair_table(entry, state.units));
  }
}

void PairForces::compute(u32 actions, u32 elapsed) {
  for (const Entry& entry : entries_) {
    kernel::PairPass pass = entry.pass;
    pass.elapsed = elapsed;
    pass.actions = &entry == &entries_.back() ? actions : actions & ~u32{kernel::BEGIN_STEP};
    if (pass.entry > 0) pass.actions |= kernel::ADD_FORCE;
    launch(entry.table, pass);
  }
}

void PairForces::launch_wide(const Buffer<u32>& list, const Buffer<u32>& lengths,
                             const Buffer<kernel::PairRow>& table, kernel::PairPass pass) const {
  state_.launch(wide_, pass.part.rows, list, lengths, table, pass, tally_.stripes(),
                state_.energies);
}

void AllPairForces::launch(const Buffer<kernel::PairRow>& table, kernel::PairPass pass) {
  pass.actions |= kernel::ALL_PAIRS;
  pass.part = {0, state_.slots, 0};
  launch_wide(no_list_, no_list_, table, pass);
}

ListedPairForces::ListedPairForces(DeviceState& state, const Tally& tally,
                                   const ForceField& force_field, const AtomList& list,
                                   const Tuning& tuning)
    : PairForces(state, tally, force_field),
      list_(list),
      threads_per_atom_(tuning.threads_per_atom) {
  for (const PairEntry& entry : force_field.entries) {
    kernels_.push_back(load_fitting<kernel::host::PairForcesSignature>(
        state.device, "pair_forces", tuning.group_size, [&](u32 size) {
          return pair_program(state.device.info().backend, pair_form(entry, state.boxes),
                              threads_per_atom_, size);
        }));
  }
}

void ListedPairForces::launch(const Buffer<kernel::PairRow>& table, kernel::PairPass pass) {
  const auto& hot = kernels_[pass.entry];
  for (const AtomList::Part& part : list_.parts()) {
    pass.part = part.shape;
    if ((pass.actions & kernel::TALLY) != 0) {
      launch_wide(part.entries, list_.lengths(), table, pass);
    } else {
      state_.launch(hot, u64{part.shape.rows} * std::min(threads_per_atom_, hot.group_size()),
                    part.entries, list_.lengths(), table, pass);
    }
  }
}

}  // namespace lockstep
