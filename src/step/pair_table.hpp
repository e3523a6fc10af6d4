#pragma once

#include <vector>

#include "model/model.hpp"

namespace lockstep {

/// An entry's coefficients as the formulas of kernels/physics/ take them: a row for each pair.
std::vector<kernel::PairRow> pair_table(const PairEntry& entry, const UnitSystem& units);

/// The structure of an entry in these boxes.
kernel::PairForm pair_form(const PairEntry& entry, const std::vector<Box>& boxes);

/// The sum of |force / r| under which a 32-bit sum of forces is exact.
float narrow_bound(const PairEntry& entry);

}  // namespace lockstep
