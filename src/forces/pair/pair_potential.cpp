#include "forces/pair/pair_potential.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/portable_math.hpp"

namespace lockstep {

using portable::power;

namespace {

Tail tail_beyond_cutoff(const PairPotential& entry, const PairParameters& pair, double weight,
                        double volume) {
  const double cutoff = pair.cutoff;
  if (entry.style == &lennard_jones_style) {
    const double repulsion = lennard_jones_factor(pair, 12) / (9 * power(cutoff, 9));
    const double attraction = lennard_jones_factor(pair, 6) / (3 * power(cutoff, 3));
    return {weight * (repulsion - attraction), weight * (4 * repulsion - 2 * attraction) / volume};
  }
  // The integral of u r^2, by two-point Gauss rules in cutoff / r. That of the virial follows by
  // parts.
  constexpr int panels = 256;
  const PairCurve u = entry.curve(pair, HUGE_VAL);
  double integral = 0;
  for (int panel = 0; panel < panels; ++panel) {
    for (const double side : {-0.5, 0.5}) {
      const double x = (panel + 0.5 + side * std::numbers::inv_sqrt3) / panels;
      integral += u(cutoff / x).energy * power(cutoff, 3) / power(x, 4) / (2 * panels);
    }
  }
  return {weight * integral,
          weight * (integral + power(cutoff, 3) * u(cutoff).energy / 3) / volume};
}

}  // namespace

double PairPotential::longest_cutoff() const {
  return std::ranges::max_element(pairs.sets(), {}, &PairParameters::cutoff)->cutoff;
}

bool PairPotential::can_mix(const PairParameters& a, const PairParameters& b) const {
  if (a.cutoff == 0 || b.cutoff == 0 || style->mixes == PairStyle::Mixes::energy_and_length)
    return true;
  if (style->mixes == PairStyle::Mixes::never) return false;
  const auto alike = [](const std::vector<double>& p, const std::vector<double>& q) {
    return p[0] >= 0 && q[0] >= 0 && std::equal(p.begin() + 1, p.end(), q.begin() + 1);
  };
  return alike(a.values, b.values) && alike(a.ramp_ends.empty() ? a.values : a.ramp_ends,
                                            b.ramp_ends.empty() ? b.values : b.ramp_ends);
}

PairParameters PairPotential::mixture(const PairParameters& a, const PairParameters& b) const {
  if (a.cutoff == 0 || b.cutoff == 0) return {};
  const auto distance = [this](double p, double q) {
    return mixing == Mixing::geometric ? std::sqrt(p * q) : (p + q) / 2;
  };
  PairParameters pair = {.values = a.values, .cutoff = distance(a.cutoff, b.cutoff), .mixed = true};
  pair.values[0] = std::sqrt(a.values[0] * b.values[0]);
  if (style->mixes == PairStyle::Mixes::energy_and_length)
    pair.values[1] = distance(a.values[1], b.values[1]);
  return pair;
}

bool PairPotential::ramped() const {
  return std::ranges::any_of(pairs.sets(),
                             [](const PairParameters& one) { return !one.ramp_ends.empty(); });
}

PairPotential PairPotential::at(double progress) const {
  PairPotential now = *this;
  if (!ramped()) return now;
  std::vector<PairParameters>& moved = now.pairs.edit();
  for (PairParameters& one : moved) {
    for (std::size_t i = 0; i < one.ramp_ends.size(); ++i) {
      if (one.values[i] != one.ramp_ends[i])
        one.values[i] = (1 - progress) * one.values[i] + progress * one.ramp_ends[i];
    }
    one.ramp_ends.clear();
  }
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const std::size_t a = index / species;
    const std::size_t b = index % species;
    if (pairs[index].mixed) moved[index] = mixture(now.pair(a, a), now.pair(b, b));
  }
  return now;
}

PairCurve PairPotential::switched_curve(const PairParameters& pair) const {
  PairCurve whole = curve(pair, pair.cutoff);
  if (truncation != Truncation::potential_switch) return whole;
  return [whole, from = switch_from, width = pair.cutoff - switch_from](double r) -> PairValue {
    const PairValue u = whole(r);
    if (r <= from) return u;
    const double x = (r - from) / width;
    const double factor = 1 - power(x, 3) * (10 - x * (15 - 6 * x));
    return {u.energy * factor, u.force * factor + u.energy * 30 * power(x * (1 - x), 2) / width};
  };
}

Tail PairPotential::tail(const PairParameters& pair, double weight, double volume) const {
  const Tail beyond = tail_beyond_cutoff(*this, pair, weight, volume);
  if (truncation != Truncation::potential_switch) return beyond;
  // What the switch takes away is put back too, by two-point Gauss rules. All that is missing is
  // then continuous, so its pressure is its energy over the volume.
  constexpr int panels = 64;
  const PairCurve whole = curve(pair, pair.cutoff), kept = switched_curve(pair);
  const double width = (pair.cutoff - switch_from) / panels;
  double energy = beyond.energy;
  for (int panel = 0; panel < panels; ++panel) {
    for (const double side : {-0.5, 0.5}) {
      const double r = switch_from + (panel + 0.5 + side * std::numbers::inv_sqrt3) * width;
      energy += weight * (whole(r).energy - kept(r).energy) * r * r * width / 2;
    }
  }
  return {energy, energy / volume};
}

void PairPotential::add_tail(std::optional<Tail>& total, const std::vector<u64>& species_counts,
                             double volume) const {
  if (!tail_correction) return;
  Tail sum = total.value_or(Tail{});
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    if (pairs[index].cutoff == 0) continue;
    const auto count =
        static_cast<double>(species_counts[index / species] * species_counts[index % species]);
    const Tail more = tail(pairs[index], 2 * std::numbers::pi / volume * count, volume);
    sum = {sum.energy + more.energy, sum.pressure + more.pressure};
  }
  total = sum;
}

bool PairPotential::acts_between(std::size_t a, std::size_t b) const {
  return cutoff(a, b) > 0 &&
         (style != &lennard_jones_style || pair(a, b).values[0] != 0 || ramped());
}

// A pair that crosses a plain cutoff feels no impulse, so dynamics samples the shifted potential.
std::shared_ptr<const Potential> PairPotential::shifted() const {
  if (truncation != Truncation::none || style->ends_at_zero || longest_cutoff() == no_cutoff)
    return nullptr;
  auto copy = std::make_shared<PairPotential>(*this);
  copy->truncation = Truncation::shift;
  return copy;
}

std::optional<double> PairPotential::diameter(std::size_t own) const {
  const PairParameters& alike = pair(own, own);
  if (style != &lennard_jones_style || alike.cutoff == 0 || !(alike.values[0] > 0))
    return std::nullopt;
  return alike.values[1];
}

std::optional<std::string> PairPotential::advice(std::size_t a, std::size_t b,
                                                 double distance) const {
  const PairTable* table = pair(a, b).table.get();
  if (table == nullptr || distance >= table->force.first()) return std::nullopt;
  return fmt::format("Their table begins at {:g}. Extend it inward.", table->force.first());
}

}  // namespace lockstep
