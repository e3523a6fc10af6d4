// Tersoff, Phys. Rev. B 39, 5566 (1989), with the parameters of LAMMPS's files. With ZBL, it hands
// over to that repulsion at short distances.
#include <algorithm>
#include <numbers>

#include "core/portable_math.hpp"
#include "forces/three_body/three_body_potential.hpp"

namespace lockstep {
namespace {
namespace tersoff {

using Number = ComplexBond::Number;
using Parameters = ThreeBodyStyle::Parameters;

enum Column {
  m,
  gamma,
  lambda3,
  c,
  d,
  cos_theta0,
  n,
  beta,
  lambda2,
  big_b,
  big_r,
  big_d,
  lambda1,
  big_a,
  z_i,
  z_j,
  zbl_cut,
  zbl_steepness,
  electronvolt
};
constexpr auto columns = std::to_array<ThreeBodyStyle::Column>({{"m", 1, 3},
                                                                {"gamma"},
                                                                {"lambda3", -100, 100},
                                                                {"c", 0, 1e9},
                                                                {"d"},
                                                                {"costheta0", -1e3, 1e3},
                                                                {"n", 0, 1e3},
                                                                {"beta"},
                                                                {"lambda2", 0, 100},
                                                                {"B", 0, 1e9, true},
                                                                {"R", 0, 1e3},
                                                                {"D", 0, 1e3},
                                                                {"lambda1", 0, 100},
                                                                {"A", 0, 1e9, true},
                                                                {"Z_i", 1, 200},
                                                                {"Z_j", 1, 200},
                                                                {"ZBLcut", 0, 1e3},
                                                                {"ZBLexpscale", 0, 1e4}});

// These are LAMMPS's values of e^2 / 4 pi epsilon_0, in eV Å, and of 0.8854 Bohr radii.
constexpr double charge_squared = 1 / (4 * std::numbers::pi * 0.00552635);
constexpr double screening_length = 0.8854 * 0.529;

void check(const Parameters& v, const Location& where) {
  if (v[m] != 1 && v[m] != 3) throw LocatedError(where, "m must be 1 or 3");
  if (v[big_d] > v[big_r]) throw LocatedError(where, "D must be no larger than R");
  if (v[c] > 0 && !(v[d] > 1e-6 && v[gamma] * v[c] * v[c] < 1e12 * v[d] * v[d]))
    throw LocatedError(where, "d is too small for this c");
  if (v[beta] > 0 && v[beta] < 1e-15) throw LocatedError(where, "beta must be zero or over 1e-15");
}

double cutoff(const Parameters& v) { return v[big_r] + v[big_d]; }

ThreeBodyStyle::Parts parts(const Parameters& v, const Parameters& /*mirror*/, double quantum) {
  const double d2 = v[c] == 0 ? 1 : v[d] * v[d];
  return {{{cutoff(v), 0.5 / std::max(v[big_d], 1e-12), v[lambda3], v[m]},
           {v[gamma], v[gamma] * v[c] * v[c] / d2, d2, v[cos_theta0]},
           {v[big_a] / 2 / quantum, v[lambda1], v[big_b] / 2 / quantum, v[lambda2]},
           {v[n] > 0 ? v[beta] : 0, v[n], v[n] > 0 ? 0.5 / v[n] : 0, 0.5}}};
}

ThreeBodyStyle::Parts parts_with_zbl(const Parameters& v, const Parameters& mirror,
                                     double quantum) {
  ThreeBodyStyle::Parts all = parts(v, mirror, quantum);
  all.back() = {v[z_i] * v[z_j] * charge_squared * v[electronvolt] / 2 / quantum,
                (portable::pow(v[z_i], 0.23) + portable::pow(v[z_j], 0.23)) / screening_length,
                v[zbl_cut], v[zbl_steepness]};
  return all;
}

/// Blends a bond's energy with the repulsion of the nuclei.
Number with_zbl(const Parameters& v, Number r, Number bond) {
  if (r.real() >= cutoff(v)) return 0;
  const Number x = r * (std::pow(v[z_i], 0.23) + std::pow(v[z_j], 0.23)) / screening_length;
  const Number phi = 0.1818 * std::exp(-3.2 * x) + 0.5099 * std::exp(-0.9423 * x) +
                     0.2802 * std::exp(-0.4029 * x) + 0.02817 * std::exp(-0.2016 * x);
  const Number fermi = 0.5 + 0.5 * std::tanh(0.5 * v[zbl_steepness] * (r - v[zbl_cut]));
  return fermi * bond +
         (1.0 - fermi) * v[z_i] * v[z_j] * charge_squared * v[electronvolt] * phi / r;
}

Number taper(const Parameters& v, Number r) {
  if (r.real() >= v[big_r] + v[big_d]) return 0;
  if (r.real() <= v[big_r] - v[big_d]) return 1;
  return 0.5 - 0.5 * std::sin(std::numbers::pi / 2 * (r - v[big_r]) / v[big_d]);
}

Number reference_energy(const ThreeBodyPotential& entry, u32 own,
                        const std::vector<ComplexBond>& bonds) {
  Number energy = 0;
  for (const ComplexBond& j : bonds) {
    Number zeta = 0;
    for (const ComplexBond& k : bonds) {
      if (&k == &j) continue;
      const Parameters& v = entry.triplet(own, j.element, k.element);
      const Number x = j.cosine(k) - v[cos_theta0];
      const Number g =
          v[c] == 0 ? 1 : 1 + std::pow(v[c] / v[d], 2) - v[c] * v[c] / (v[d] * v[d] + x * x);
      const Number y = v[lambda3] * (j.length() - k.length());
      zeta += taper(v, k.length()) * v[gamma] * g * std::exp(v[m] == 3 ? y * y * y : y);
    }
    const Parameters& v = entry.triplet(own, j.element, j.element);
    const Number x = v[beta] * zeta;
    const Number order = x.real() <= 0 || v[n] == 0 ? 1
                         : x.real() < 1
                             ? std::pow(1.0 + std::pow(x, v[n]), -0.5 / v[n])
                             : std::pow(1.0 + std::pow(x, -v[n]), -0.5 / v[n]) / std::sqrt(x);
    const Number r = j.length();
    const Number bond = taper(v, r) * (v[big_a] * std::exp(-v[lambda1] * r) -
                                       order * v[big_b] * std::exp(-v[lambda2] * r));
    energy += 0.5 * (&entry.style == &tersoff_zbl_style ? with_zbl(v, r, bond) : bond);
  }
  return energy;
}

}  // namespace tersoff
}  // namespace

const ThreeBodyStyle tersoff_style = {.type = "tersoff",
                                      .title = "Tersoff",
                                      .kernel = kernel::THREE_BODY_TERSOFF,
                                      .columns = std::span(tersoff::columns).first(tersoff::z_i),
                                      .check = tersoff::check,
                                      .cutoff = tersoff::cutoff,
                                      .cutoff_by_triplet = true,
                                      .parts = tersoff::parts,
                                      .reference_energy = tersoff::reference_energy};

const ThreeBodyStyle tersoff_zbl_style = {.type = "tersoff-zbl",
                                          .title = "Tersoff-ZBL",
                                          .kernel = kernel::THREE_BODY_TERSOFF_ZBL,
                                          .columns = tersoff::columns,
                                          .check = tersoff::check,
                                          .cutoff = tersoff::cutoff,
                                          .cutoff_by_triplet = true,
                                          .needs_electronvolt = true,
                                          .parts = tersoff::parts_with_zbl,
                                          .reference_energy = tersoff::reference_energy};

}  // namespace lockstep
