// Electrostatics. In the place of a mesh it takes Ewald's sum over waves, with the same splitting.
#include <cmath>
#include <complex>
#include <numbers>

#include "forces/coulomb/coulomb_potential.hpp"
#include "reference/terms.hpp"

namespace lockstep {
namespace reference {
namespace {

using Method = CoulombPotential::Method;
using std::numbers::inv_sqrtpi;
using std::numbers::pi;

/// What the method takes from 1 / r.
Curve screening(const CoulombPotential& entry, double r) {
  const double a = entry.alpha;
  const double cutoff = entry.radius;
  if (entry.method == Method::plain || (entry.method != Method::pme && r >= cutoff)) return {};
  if (entry.method == Method::reaction_field) {
    const double k = (entry.dielectric - 1) / (2 * entry.dielectric + 1) / std::pow(cutoff, 3);
    return {1 / cutoff + k * (cutoff * cutoff - r * r), -2 * k * r};
  }
  const auto smooth = [a](double x) -> Curve {
    if (x == 0) return {2 * a * inv_sqrtpi, 0};
    return {std::erf(a * x) / x,
            (2 * a * inv_sqrtpi * std::exp(-a * a * x * x) - std::erf(a * x) / x) / x};
  };
  const Curve end = {1 / cutoff - smooth(cutoff).value,
                     -1 / (cutoff * cutoff) - smooth(cutoff).slope};
  if (entry.method == Method::pme) {
    if (r >= cutoff) return smooth(r);
    const int n = entry.taper_power();
    return {smooth(r).value + end.value + end.slope * cutoff / n * (std::pow(r / cutoff, n) - 1),
            smooth(r).slope + end.slope * std::pow(r / cutoff, n - 1)};
  }
  return {smooth(r).value + end.value + (r - cutoff) * end.slope, smooth(r).slope + end.slope};
}

using Phases = std::vector<std::complex<double>>;

/// exp(2 pi i n s) of each atom, for n from -most to most.
std::vector<Phases> phases_along(const System& system, std::size_t axis, int most) {
  std::vector<Phases> all;
  for (int n = -most; n <= most; ++n) {
    Phases& own = all.emplace_back();
    for (const Atom& atom : system.atoms)
      own.push_back(std::polar(1.0, 2 * pi * n * fractions_of(atom.position)[axis]));
  }
  return all;
}

/// One wave and its opposite.
void add_wave(const Sum& sum, const CoulombPotential& entry, Vec3 wave, const Phases& charges) {
  const double wave2 = dot(wave, wave);
  const double damping = pi * pi / (entry.alpha * entry.alpha);
  const double weight =
      entry.constant * std::exp(-damping * wave2) / (pi * sum.system.box.volume() * wave2);
  std::complex<double> structure;
  for (const std::complex<double>& own : charges) structure += own;
  for (std::size_t i = 0; i < charges.size(); ++i) {
    const std::complex<double> overlap = weight * charges[i] * std::conj(structure);
    sum.add_energy(i, overlap.real());
    sum.result.atoms.forces[i] += 4 * pi * overlap.imag() * wave;
  }
  const double energy = weight * std::norm(structure);
  const Mat3 unit = {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  for (std::size_t row = 0; row < 3; ++row)
    sum.result.totals.virial[row] +=
        energy * (unit[row] - 2 * (1 / wave2 + damping) * wave[row] * wave);
}

void add_waves(const Sum& sum, const CoulombPotential& entry, const std::vector<double>& q) {
  const System& system = sum.system;
  const double longest = entry.alpha / pi * std::sqrt(-std::log(1e-9));
  const Mat3 reciprocal = reciprocal_of(system.box.vectors());
  std::array<int, 3> most{};
  std::array<std::vector<Phases>, 3> phases;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    most[axis] = static_cast<int>(longest * norm(system.box.vectors()[axis]));
    phases[axis] = phases_along(system, axis, most[axis]);
  }
  Phases charges(q.size());
  for (int x = 0; x <= most[0]; ++x) {
    for (int y = x > 0 ? -most[1] : 0; y <= most[1]; ++y) {
      for (int z = x > 0 || y > 0 ? -most[2] : 1; z <= most[2]; ++z) {
        const Vec3 wave = Vec3{1.0 * x, 1.0 * y, 1.0 * z} * reciprocal;
        if (norm(wave) > longest) continue;
        for (std::size_t i = 0; i < q.size(); ++i)
          charges[i] = q[i] * phases[0][x + most[0]][i] * phases[1][y + most[1]][i] *
                       phases[2][z + most[2]][i];
        add_wave(sum, entry, wave, charges);
      }
    }
  }

  double net = 0;
  for (const double charge : q) net += charge;
  const double background =
      -pi * entry.constant * net / (2 * system.box.volume() * entry.alpha * entry.alpha);
  for (std::size_t i = 0; i < q.size(); ++i) sum.add_energy(i, background * q[i]);
  Mat3& virial = sum.result.totals.virial;
  virial[0].x += background * net;
  virial[1].y += background * net;
  virial[2].z += background * net;
}

void add_terms(const Sum& sum, const CoulombPotential& entry, const std::vector<double>& q) {
  for (u32 i = 0; i < q.size(); ++i) {
    const auto add_pair = [&](const Neighbor& j, double bare) {
      const double half = entry.constant * q[i] * q[j.atom] / 2;
      const Curve less = screening(entry, j.distance);
      if (half == 0) return;
      sum.add_energy(i, half * (bare - less.value));
      if (bare != 0 || less.slope != 0) sum.add_slope(i, j, half * (-bare * bare - less.slope));
    };
    for (const Neighbor& j : sum.neighbors[i]) {
      if (j.distance < entry.radius) add_pair(j, 1 / j.distance);
    }
    for (const u32 j : sum.excluded[i]) {
      const Vec3 offset = sum.system.separation(j, i);
      add_pair({j, offset, norm(offset)}, 0);
    }
    sum.add_energy(i, -entry.constant * q[i] * q[i] / 2 * screening(entry, 0).value);
  }
  if (entry.method == Method::pme) add_waves(sum, entry, q);
}

}  // namespace
}  // namespace reference

void CoulombPotential::add_reference_terms(const reference::Sum& sum) const {
  std::vector<double> charges(sum.system.atoms.size());
  for (u32 id = 0; id < charges.size(); ++id) charges[id] = sum.system.molecules().fixed_charge(id);
  add_reference_terms(sum, charges);
}

void CoulombPotential::add_reference_terms(const reference::Sum& sum,
                                           const std::vector<double>& charges) const {
  reference::add_terms(sum, *this, charges);
}

}  // namespace lockstep
