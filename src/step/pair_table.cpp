#include "step/pair_table.hpp"

#include <algorithm>

#include "core/portable_math.hpp"
#include "step/list_geometry.hpp"

namespace lockstep {
namespace {

using portable::power;
using portable::to_float;

kernel::PairRow row_of(const PairEntry& entry, const PairParameters& pair, double quantum) {
  const double c12 = pair.c12() / quantum;
  const double c6 = pair.c6() / quantum;
  const double cutoff = pair.cutoff;
  if (cutoff == 0 || c6 == 0) return {};
  const double on = entry.switch_from;
  const double end_energy = c12 / power(cutoff, 12) - c6 / power(cutoff, 6);
  const double end_force = 12 * c12 / power(cutoff, 13) - 6 * c6 / power(cutoff, 7);

  kernel::PairRow row = {to_float(cutoff * cutoff), {to_float(12 * c12), to_float(6 * c6), 0}, {}};
  const auto set_truncation = [&row](std::initializer_list<double> values) {
    std::ranges::transform(values, std::begin(row.truncation), to_float);
  };
  switch (entry.truncation) {
    case Truncation::none:
      break;
    case Truncation::shift:
      set_truncation({end_energy});
      break;
    case Truncation::force_shift:
      set_truncation({end_energy, end_force, cutoff});
      break;
    case Truncation::charmm_switch:
      set_truncation({1 / (cutoff * cutoff - on * on)});
      break;
    case Truncation::force_switch:
      row.potential[2] = to_float(c12 / power(on * cutoff, 6) - c6 / power(on * cutoff, 3));
      set_truncation({on * on, 1 / power(cutoff, 3), 1 / (1 - power(on / cutoff, 6)),
                      1 / (1 - power(on / cutoff, 3))});
      break;
  }
  return row;
}

}  // namespace

std::vector<kernel::PairRow> pair_table(const PairEntry& entry, const UnitSystem& units) {
  std::vector<kernel::PairRow> table(entry.pairs.size());
  std::ranges::transform(entry.pairs, table.begin(), [&](const PairParameters& pair) {
    return row_of(entry, pair, units.force_quantum);
  });
  return table;
}

kernel::PairForm pair_form(const PairEntry& entry, const std::vector<Box>& boxes) {
  static_assert(static_cast<u32>(Truncation::force_switch) == kernel::TRUNCATION_FORCE_SWITCH);
  const auto tight = [&](const Box& box) {
    return entry.longest_cutoff() * (1 + 2 * rounding_margin(box)) > box.smallest_width() / 2;
  };
  return {.potential = kernel::POTENTIAL_LENNARD_JONES,
          .truncation = static_cast<u32>(entry.truncation),
          .species = static_cast<u32>(entry.species),
          .tilted = std::ranges::any_of(boxes, &Box::tilted),
          .tight = std::ranges::any_of(boxes, tight)};
}

// A quarter of the range is left for the rounding of each term and of the float sum, which is
// enough for rows of four million neighbours.
float narrow_bound(const PairEntry& entry) {
  return to_float(0.75 * 0x1p31 / std::max(entry.longest_cutoff(), 1e-6));
}

}  // namespace lockstep
