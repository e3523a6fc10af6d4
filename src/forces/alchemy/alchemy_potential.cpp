#include "forces/alchemy/alchemy_potential.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lockstep {

std::string slope_column(std::size_t lambda) {
  return fmt::format("du_{}", lambda_names.at(lambda));
}

std::string window_column(std::size_t window) { return fmt::format("delta_u_{}", window); }

std::vector<ForceQuantity> AlchemyPotential::quantities() const {
  std::vector<ForceQuantity> all;
  const auto add_slopes = [&](const std::string& suffix) {
    for (std::size_t lambda = 0; lambda < lambda_names.size(); ++lambda)
      all.push_back({slope_column(lambda) + suffix, quantum, true});
  };
  add_slopes("");
  for (std::size_t other = 0; other < windows.size(); ++other)
    all.push_back({window_column(other), quantum, true});
  for (std::size_t other = 0; every_slope && other < windows.size(); ++other)
    add_slopes(fmt::format("_{}", other));
  return all;
}

Tail AlchemyPotential::tail_of(std::size_t state, const std::vector<u64>& species_counts,
                               double volume) const {
  std::optional<Tail> own;
  lennard_jones[state].add_tail(own, species_counts, volume);
  return own.value_or(Tail{});
}

void AlchemyPotential::add_tail(std::optional<Tail>& total, const std::vector<u64>& species_counts,
                                double volume) const {
  if (!lennard_jones.front().tail_correction) return;
  const Tail rest = total.value_or(Tail{}), a = tail_of(0, species_counts, volume),
             b = tail_of(1, species_counts, volume);
  const double lambda = windows[window][1];
  total = {rest.energy + (1 - lambda) * a.energy + lambda * b.energy,
           rest.pressure + (1 - lambda) * a.pressure + lambda * b.pressure};
}

std::shared_ptr<const Potential> AlchemyPotential::shifted() const {
  if (lennard_jones.front().shifted() == nullptr) return nullptr;
  auto copy = std::make_shared<AlchemyPotential>(*this);
  for (PairPotential& state : copy->lennard_jones) state.truncation = Truncation::shift;
  return copy;
}

double AlchemyPotential::energy_above(const Potential& /*other*/,
                                      std::span<const double> quantities) const {
  return quantities[lambda_names.size() + window];
}

BondedTerm mixed_term(const std::array<BondedTerm, 2>& states, double lambda) {
  const auto& [a, b] = states;
  BondedTerm term = a;
  for (std::size_t n = 0; n < term.values.size(); ++n)
    term.values[n] += lambda * (b.values[n] - a.values[n]);
  if (a.kind == BondedTerm::Kind::quartic_bond)
    term.values[1] =
        std::sqrt((1 - lambda) * a.values[1] * a.values[1] + lambda * b.values[1] * b.values[1]);
  return term;
}

}  // namespace lockstep
