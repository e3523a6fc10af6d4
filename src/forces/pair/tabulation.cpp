#include "forces/pair/tabulation.hpp"

#include <algorithm>
#include <cmath>

#include "cpu/language.hpp"

namespace lockstep {
namespace {

constexpr std::size_t fewest_intervals = 256;
constexpr std::size_t most_intervals = 8192;
/// In quanta.
constexpr double largest_checked_force = 0x1p31;

/// Through values at the ends and the thirds of an interval.
Polynomial through(double a, double b, double c, double d) {
  return {(9 * (b + c) - (a + d)) / 16, (27 * (c - b) - (d - a)) / 8, 9 * ((a + d) - (b + c)) / 4,
          9 * ((d - a) - 3 * (c - b)) / 2};
}

bool is_finite(PairValue value) { return std::isfinite(value.energy + value.force); }

Tabulation with_intervals(std::size_t count, const PairCurve& curve, double inner, double cutoff,
                          double quantum) {
  const double wall = 4 * WIDE_FORCE_LIMIT * quantum;
  const auto distance = [&](std::size_t interval, double part) {
    return cutoff * (static_cast<double>(interval) + part) / static_cast<double>(count);
  };
  Tabulation table;
  bool past_core = false;
  std::array<PairValue, 4> nodes = {{{}, {}, {}, curve(0)}};
  for (std::size_t i = 0; i < count; ++i) {
    nodes = {nodes[3], curve(distance(i, 1.0 / 3)), curve(distance(i, 2.0 / 3)),
             curve(distance(i, 1))};
    const auto& [a, b, c, d] = nodes;
    const bool defined = distance(i, 1) > inner && std::ranges::all_of(nodes, is_finite);
    if (past_core && !defined && table.hole == 0) table.hole = distance(i, 0.5);
    past_core |= defined;
    if (!defined || std::max(std::abs(a.force), std::abs(d.force)) > wall) {
      // A step refuses such a force. The minimiser weighs it against those of other entries.
      const double ceiling = FORCE_CEILING * quantum;
      const double larger = std::abs(a.force) > std::abs(d.force) ? a.force : d.force;
      const double force = defined ? std::clamp(larger, -ceiling, ceiling) : ceiling;
      table.force.push_back({force});
      table.energy.push_back({std::copysign(wall, force) * cutoff});
      continue;
    }
    table.force.push_back(through(a.force, b.force, c.force, d.force));
    table.energy.push_back(through(a.energy, b.energy, c.energy, d.energy));
    // No table is that good next to a pole.
    if (10 * i < count || std::abs(a.force) > largest_checked_force * quantum) continue;
    const PairValue middle = curve(distance(i, 0.5));
    const double error = std::max(std::abs(table.force.back()[0] - middle.force) /
                                      (2e-7 * std::abs(middle.force) + quantum / 2),
                                  std::abs(table.energy.back()[0] - middle.energy) /
                                      (2e-7 * std::abs(middle.energy) + quantum / 2));
    if (error > table.worst_error) {
      table.worst_error = error;
      table.worst_place = distance(i, 0.5);
    }
  }
  if (!past_core) table.hole = cutoff;
  return table;
}

}  // namespace

Tabulation tabulate(const PairPotential& entry, const PairParameters& pair, double force_quantum) {
  const PairCurve curve = entry.curve(pair, pair.cutoff);
  const double inner = pair.table ? pair.table->force.first() : 0;
  for (std::size_t count = fewest_intervals;; count *= 2) {
    Tabulation table = with_intervals(count, curve, inner, pair.cutoff, force_quantum);
    if (table.worst_error <= 1 || count == most_intervals) return table;
  }
}

}  // namespace lockstep
