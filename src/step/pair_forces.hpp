// The kernels that sum a pair term, over each kind of list.
#pragma once

#include <functional>

#include "step/atom_rows.hpp"
#include "step/tally.hpp"
#include "step/tuning.hpp"

namespace lockstep {

/// Queues one pass.
using PairLaunch = std::function<void(const Buffer<kernel::PairRow>& table, kernel::PairPass pass)>;

/// Loads the kernels for one form of term.
using PairLoader = std::function<PairLaunch(kernel::PairForm form)>;

PairLoader over_all_pairs(DeviceState& state, const Tally& tally);

/// With a GPU's hot kernel.
PairLoader over_rows(DeviceState& state, const Tally& tally, const AtomRows& rows,
                     const Tuning& tuning);

}  // namespace lockstep
