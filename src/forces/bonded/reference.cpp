// Bonded terms. Only their energies are written here, and their forces are differences of those.
#include <cmath>
#include <numbers>

#include "forces/bonded/bonded_potential.hpp"
#include "reference/angles.hpp"
#include "reference/terms.hpp"

namespace lockstep {
namespace reference {
namespace {

using Kind = BondedTerm::Kind;
using Places = std::array<Vec3, 5>;
using Patches = std::vector<std::array<double, 16>>;

double twelve_six(double epsilon, double sigma, double r) {
  return 4 * epsilon * (std::pow(sigma / r, 12) - std::pow(sigma / r, 6));
}

double mapped(const Patches& patches, double phi, double psi) {
  const double n = std::sqrt(static_cast<double>(patches.size()));
  const auto place = [&](double angle) {
    return std::fmod((angle / std::numbers::pi + 1) * n / 2, n);
  };
  const double s = place(phi);
  const double t = place(psi);
  const std::array<double, 16>& patch =
      patches[static_cast<std::size_t>(std::floor(s) * n + std::floor(t))];
  double energy = 0;
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j)
      energy += patch[4 * i + j] * std::pow(s - std::floor(s), i) * std::pow(t - std::floor(t), j);
  }
  return energy;
}

double energy_of(const BondedTerm& term, const Places& p, const std::vector<Patches>& maps) {
  const std::array<double, 6>& v = term.values;
  const double r = norm(p[1] - p[0]);
  const double theta = angle_between(p[0] - p[1], p[2] - p[1]);
  const double phi = term.count() >= 4 ? dihedral_of(p.data()) : 0;
  switch (term.kind) {
    case Kind::harmonic_bond:
      return v[0] * std::pow(r - v[1], 2);
    case Kind::fene:
      return -v[0] * v[1] * v[1] / 2 * std::log(1 - std::pow(r / v[1], 2)) +
             (r < std::pow(2, 1.0 / 6) * v[3] ? twelve_six(v[2], v[3], r) + v[2] : 0);
    case Kind::morse:
      return v[0] * std::pow(1 - std::exp(-v[1] * (r - v[2])), 2);
    case Kind::quartic_bond:
      return v[0] * std::pow(r * r - v[1] * v[1], 2);
    case Kind::lennard_jones:
      return v[2] > 0 && r >= v[2] ? 0 : twelve_six(v[0], v[1], r) - v[3];
    case Kind::coulomb:
      return v[0] / r;
    case Kind::harmonic_angle:
      return v[0] * std::pow(theta - v[1], 2);
    case Kind::cosine_angle:
      return v[0] * (1 + std::cos(theta)) + v[1] * std::pow(std::cos(theta) - v[2], 2);
    case Kind::periodic:
      return v[0] * (1 + std::cos(v[1] * phi - v[2]));
    case Kind::cosine_series: {
      double energy = 0;
      for (std::size_t n = 0; n < v.size(); ++n) energy += v[n] * std::pow(std::cos(phi), n);
      return energy;
    }
    case Kind::harmonic_improper:
      return v[0] *
             std::pow(
                 std::remainder((v[2] != 0 ? std::abs(phi) : phi) - v[1], 2 * std::numbers::pi), 2);
    case Kind::cmap:
      return mapped(maps[static_cast<std::size_t>(v[0])], phi, dihedral_of(p.data() + 1));
    case Kind::restricted_angle:
      return v[0] * std::pow((std::cos(theta) - v[1]) / std::sin(theta), 2);
    case Kind::restraint:
    case Kind::flat_bottom:
    case Kind::dihedral_restraint:
      break;  // No entry has such a term.
  }
  return 0;
}

void add_terms(const Sum& sum, const BondedPotential& entry) {
  std::vector<Patches> maps(entry.maps.size());
  for (std::size_t n = 0; n < maps.size(); ++n) maps[n] = entry.maps[n].patches();
  constexpr double step = 1e-6;
  for (const BondedTerm& term : entry.terms) {
    const std::span<const u32> ids = term.atoms();
    Places places{};
    for (std::size_t n = 1; n < ids.size(); ++n)
      places[n] = places[n - 1] + sum.system.separation(ids[n], ids[n - 1]);
    for (const u32 id : ids)
      sum.add_energy(id, energy_of(term, places, maps) / static_cast<double>(ids.size()));
    for (std::size_t n = 1; n < ids.size(); ++n) {
      const auto slope = [&](Vec3 direction) {
        Places ahead = places;
        Places behind = places;
        ahead[n] += step * direction;
        behind[n] += -step * direction;
        return (energy_of(term, ahead, maps) - energy_of(term, behind, maps)) / (2 * step);
      };
      sum.add_gradient(ids[0], {ids[n], places[n], norm(places[n])},
                       {slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})});
    }
  }
}

}  // namespace
}  // namespace reference

void BondedPotential::add_reference_terms(const reference::Sum& sum) const {
  reference::add_terms(sum, *this);
}

}  // namespace lockstep
