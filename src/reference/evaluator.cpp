#include "reference/evaluator.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/errors.hpp"

namespace lockstep::reference {
namespace {

/// u(r) and du/dr.
struct Curve {
  double value;
  double slope;
};

Curve inverse_power(double r, int n) { return {std::pow(r, -n), -n * std::pow(r, -n - 1)}; }

/// Steinbach and Brooks, J. Comput. Chem. 15, 667 (1994).
Curve force_switched_power(double r, int n, double on, double off) {
  const double half = n / 2.0;
  if (r <= on) return {std::pow(r, -n) - std::pow(on * off, -half), inverse_power(r, n).slope};
  const double k = std::pow(off, half) / (std::pow(off, half) - std::pow(on, half));
  const double gap = std::pow(r, -half) - std::pow(off, -half);
  return {k * gap * gap, -k * n * gap * std::pow(r, -half - 1)};
}

/// Brooks and others, J. Comput. Chem. 4, 187 (1983).
Curve charmm_switch(double r, double on, double off) {
  if (r <= on) return {1, 0};
  const double scale = std::pow(off * off - on * on, 3);
  const double inside = off * off - r * r;
  return {inside * inside * (off * off + 2 * r * r - 3 * on * on) / scale,
          12 * r * inside * (on * on - r * r) / scale};
}

Curve lennard_jones(const PairEntry& entry, const PairParameters& pair, double r) {
  const auto term = [&](int n) {
    return entry.truncation == Truncation::force_switch
               ? force_switched_power(r / pair.sigma, n, entry.switch_from / pair.sigma,
                                      pair.cutoff / pair.sigma)
               : inverse_power(r / pair.sigma, n);
  };
  return {4 * pair.epsilon * (term(12).value - term(6).value),
          4 * pair.epsilon * (term(12).slope - term(6).slope) / pair.sigma};
}

Curve truncated(const PairEntry& entry, const PairParameters& pair, double r) {
  const Curve u = lennard_jones(entry, pair, r);
  if (entry.truncation == Truncation::charmm_switch) {
    const Curve s = charmm_switch(r, entry.switch_from, pair.cutoff);
    return {u.value * s.value, u.slope * s.value + u.value * s.slope};
  }
  if (entry.truncation != Truncation::shift && entry.truncation != Truncation::force_shift)
    return u;
  const Curve end = lennard_jones(entry, pair, pair.cutoff);
  if (entry.truncation == Truncation::shift) return {u.value - end.value, u.slope};
  return {u.value - end.value - (r - pair.cutoff) * end.slope, u.slope - end.slope};
}

void add_outer_product(Mat3& sum, Vec3 a, Vec3 b) {
  for (std::size_t row = 0; row < 3; ++row) sum[row] += a[row] * b;
}

void add_pair(Evaluation& result, const Model& model, std::size_t i, std::size_t j,
              Vec3 separation) {
  const double r = norm(separation);
  const std::vector<PairEntry>& entries = model.force_field.entries;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const PairParameters& pair =
        entries[index].pair(model.system.atoms[i].species, model.system.atoms[j].species);
    if (r >= pair.cutoff || pair.epsilon == 0 || pair.sigma == 0) continue;
    const Curve u = truncated(entries[index], pair, r);
    if (!std::isfinite(u.slope / r)) {
      throw InstabilityError(fmt::format("atoms {} and {} are at the same place", i + 1, j + 1));
    }
    const Vec3 force = -u.slope / r * separation;
    result.totals.energies[index] += u.value;
    add_outer_product(result.totals.virial, separation, force);
    result.atoms.forces[i] += force;
    result.atoms.forces[j] += -1.0 * force;
    result.atoms.energies[i] += u.value / 2;
    result.atoms.energies[j] += u.value / 2;
  }
}

}  // namespace

Evaluation evaluate(const Model& model) {
  const System& system = model.system;
  const std::size_t count = system.atoms.size();
  const double reach = model.force_field.longest_cutoff();
  Evaluation result;
  result.totals.energies.resize(model.force_field.entries.size());
  result.atoms = {std::vector<Vec3>(count), std::vector<double>(count)};

  for (std::size_t i = 0; i < count; ++i) {
    const Atom& atom = system.atoms[i];
    const Vec3 velocity = system.velocity_of(atom);
    add_outer_product(result.totals.kinetic, model.units.energy_per_mv2 * atom.mass * velocity,
                      velocity);
    for (std::size_t j = i + 1; j < count; ++j) {
      const Vec3 separation = system.box.separation(atom.position, system.atoms[j].position);
      if (dot(separation, separation) < reach * reach) add_pair(result, model, i, j, separation);
    }
  }
  return result;
}

}  // namespace lockstep::reference
