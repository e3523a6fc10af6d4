#include "forces/pair/pair_table.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/portable_math.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

using portable::power;
using portable::to_float;

constexpr std::size_t row_cubics = sizeof(kernel::PairRow) / sizeof(kernel::Cubic);

void set(std::span<float> coefficients, std::initializer_list<double> values) {
  std::ranges::transform(values, coefficients.begin(), to_float);
}

kernel::PairRow tabulated_row(TableBuilder& builder, const PairPotential& entry,
                              const PairParameters& pair, double quantum) {
  const Tabulation table = tabulate(entry, pair, quantum);
  const std::size_t count = table.force.size();
  const kernel::PairRow row =
      lookup_row(pair.cutoff, pair.cutoff / static_cast<double>(count), count, builder.next());
  for (const std::vector<Polynomial>* function : {&table.force, &table.energy}) {
    for (const Polynomial& piece : *function) builder.add(piece, 1 / quantum);
    builder.add(continued(function->back()), 1 / quantum);
  }
  return row;
}

kernel::PairRow untruncated_row(TableBuilder& builder, const PairPotential& entry,
                                const PairParameters& pair, double quantum) {
  if (entry.style->tabulated()) return tabulated_row(builder, entry, pair, quantum);
  kernel::PairRow row = {to_float(pair.cutoff * pair.cutoff), {}, {}};
  const PairNumbers numbers = entry.style->coefficients(pair, quantum);
  std::ranges::transform(std::span(numbers).first(3), row.potential, to_float);
  std::ranges::transform(std::span(numbers).subspan(3), row.truncation, to_float);
  return row;
}

kernel::PairRow row_of(TableBuilder& builder, const PairPotential& entry,
                       const PairParameters& pair, double quantum) {
  const double cutoff = pair.cutoff;
  // A pair that does not interact still looks up a cubic, which may be any.
  if (cutoff == 0 || (entry.style == &lennard_jones_style && lennard_jones_factor(pair, 6) == 0))
    return entry.style->tabulated() ? lookup_row(0, 1, 0, INDEX_BIAS) : kernel::PairRow{};
  kernel::PairRow row = untruncated_row(builder, entry, pair, quantum);
  const double on = entry.switch_from;
  const PairValue end = entry.curve(pair, cutoff)(cutoff);
  switch (entry.truncation) {
    case Truncation::none:
      break;
    case Truncation::potential_switch:
      set(row.truncation, {on, 1 / (cutoff - on)});
      break;
    case Truncation::shift:
      set(row.truncation, {end.energy / quantum});
      break;
    case Truncation::force_shift:
      set(row.truncation, {end.energy / quantum, end.force / quantum, cutoff});
      break;
    case Truncation::charmm_switch:
      set(row.truncation, {1 / (cutoff * cutoff - on * on)});
      break;
    case Truncation::force_switch:
      row.potential[2] = to_float((lennard_jones_factor(pair, 12) / power(on * cutoff, 6) -
                                   lennard_jones_factor(pair, 6) / power(on * cutoff, 3)) /
                                  quantum);
      set(row.truncation, {on * on, 1 / power(cutoff, 3), 1 / (1 - power(on / cutoff, 6)),
                           1 / (1 - power(on / cutoff, 3))});
      break;
  }
  return row;
}

}  // namespace

float TableBuilder::next() const {
  return INDEX_BIAS + static_cast<float>(rows.size() * row_cubics + cubics_.size());
}

void TableBuilder::add(const Polynomial& polynomial, double factor) {
  if (rows.size() * row_cubics + cubics_.size() >= MOST_CUBICS)
    throw InputError("the tables of one entry of forces take more than 64 MB. Use fewer species");
  const auto at = [&](std::size_t n) {
    return to_float(std::clamp(factor * polynomial[n], -1e30, 1e30));
  };
  cubics_.push_back({at(0), at(1), at(2), at(3)});
}

std::vector<kernel::PairRow> TableBuilder::table() {
  const std::size_t row_count = rows.size();
  std::vector<kernel::PairRow> all = std::exchange(rows, {});
  if (cubics_.empty()) return all;
  all.resize(row_count + divide_up(cubics_.size(), row_cubics));
  std::memcpy(&all[row_count], cubics_.data(), cubics_.size() * sizeof(kernel::Cubic));
  return all;
}

kernel::PairRow lookup_row(double cutoff, double interval_width, std::size_t intervals,
                           float first) {
  return {to_float(cutoff * cutoff),
          {to_float(1 / interval_width), static_cast<float>(intervals) - 0.5f, first},
          {}};
}

Polynomial continued(const Polynomial& p) {
  return {p[0] + p[1] + p[2] + p[3], p[1] + 2 * p[2] + 3 * p[3], p[2] + 3 * p[3], p[3]};
}

std::vector<kernel::PairRow> pair_table(const PairPotential& entry, const UnitSystem& units) {
  TableBuilder builder(entry.pairs.size());
  const bool tabulated = entry.style->tabulated();
  constexpr u32 unmade = ~0u;
  std::vector<u32> row_of_set(entry.pairs.sets().size(), unmade);
  std::vector<u32> tables;  // Pairs that are alike share their cubics, which these rows have.
  for (u32 index = 0; index < builder.rows.size(); ++index) {
    const PairParameters& pair = entry.pairs[index];
    u32& first = row_of_set[entry.pairs.set_of(index)];
    if (first == unmade) {
      const auto alike =
          std::ranges::find_if(tables, [&](u32 row) { return entry.pairs[row] == pair; });
      first = alike != tables.end() ? *alike : index;
      if (tabulated && first == index) tables.push_back(index);
    }
    builder.rows[index] =
        first < index ? builder.rows[first] : row_of(builder, entry, pair, units.force_quantum);
  }
  return builder.table();
}

static_assert(static_cast<u32>(Truncation::potential_switch) ==
              kernel::TRUNCATION_POTENTIAL_SWITCH);

}  // namespace lockstep
