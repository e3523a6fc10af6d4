#include "model/force_field.hpp"

#include <algorithm>
#include <numbers>

#include "core/portable_math.hpp"

namespace lockstep {

double PairParameters::c6() const { return 4 * epsilon * portable::power(sigma, 6); }
double PairParameters::c12() const { return 4 * epsilon * portable::power(sigma, 12); }

PairParameters mixed(const PairParameters& a, const PairParameters& b, Mixing rule) {
  if (a.cutoff == 0 || b.cutoff == 0) return {};
  const auto distance = [rule](double p, double q) {
    return rule == Mixing::geometric ? std::sqrt(p * q) : (p + q) / 2;
  };
  return {std::sqrt(a.epsilon * b.epsilon), distance(a.sigma, b.sigma),
          distance(a.cutoff, b.cutoff)};
}

double PairEntry::longest_cutoff() const {
  return std::ranges::max(pairs, {}, &PairParameters::cutoff).cutoff;
}

double ForceField::longest_cutoff() const {
  double longest = 0;
  for (const PairEntry& entry : entries) longest = std::max(longest, entry.longest_cutoff());
  return longest;
}

std::optional<double> ForceField::diameter(std::size_t species) const {
  for (const PairEntry& entry : entries) {
    const PairParameters& own = entry.pair(species, species);
    if (own.cutoff > 0 && own.epsilon > 0) return own.sigma;
  }
  return std::nullopt;
}

std::optional<Tail> ForceField::tail(const std::vector<u64>& census, double volume) const {
  if (std::ranges::none_of(entries, &PairEntry::tail_correction)) return std::nullopt;
  Tail tail;
  for (const PairEntry& entry : entries) {
    for (std::size_t index = 0; entry.tail_correction && index < entry.pairs.size(); ++index) {
      const PairParameters& pair = entry.pairs[index];
      if (pair.cutoff == 0) continue;
      const double weight =
          2 * std::numbers::pi / volume *
          static_cast<double>(census[index / entry.species] * census[index % entry.species]);
      const double repulsion = pair.c12() / (9 * portable::power(pair.cutoff, 9));
      const double attraction = pair.c6() / (3 * portable::power(pair.cutoff, 3));
      tail.energy += weight * (repulsion - attraction);
      tail.pressure += weight * (4 * repulsion - 2 * attraction) / volume;
    }
  }
  return tail;
}

std::array<u32, 3> copies_to_fit(const Box& box, double cutoff) {
  // A width that is twice the cutoff but for its last digits is enough.
  const auto along = [&](std::size_t axis) {
    return static_cast<u32>(
        std::clamp(std::ceil(2 * cutoff / box.widths()[axis] * (1 - 1e-12)), 1.0, 1e9));
  };
  return {along(0), along(1), along(2)};
}

}  // namespace lockstep
