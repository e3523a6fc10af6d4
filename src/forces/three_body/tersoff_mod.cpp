// The modified Tersoff potential of Kumagai, Izumi, Hara and Sakai, Comput. Mater. Sci. 39, 457
// (2007), with the parameters of LAMMPS's files. Those for tersoff/mod/c end with a constant c0.
#include <algorithm>
#include <numbers>

#include "forces/three_body/three_body_potential.hpp"

namespace lockstep {
namespace {
namespace tersoff_mod {

using Number = ComplexBond::Number;
using Parameters = ThreeBodyStyle::Parameters;

enum Column {
  beta,
  alpha,
  h,
  eta,
  beta_ters,
  lambda2,
  big_b,
  big_r,
  big_d,
  lambda1,
  big_a,
  n,
  c1,
  c2,
  c3,
  c4,
  c5,
  c0
};
constexpr auto columns = std::to_array<ThreeBodyStyle::Column>({{"beta", 1, 3},
                                                                {"alpha", -100, 100},
                                                                {"h", -1e3, 1e3},
                                                                {"eta", 0, 1e3},
                                                                {"beta_ters"},
                                                                {"lambda2", 0, 100},
                                                                {"B", 0, 1e9, true},
                                                                {"R", 0, 1e3},
                                                                {"D", 0, 1e3},
                                                                {"lambda1", 0, 100},
                                                                {"A", 0, 1e9, true},
                                                                {"n", 0, 1e3},
                                                                {"c1"},
                                                                {"c2", 0, 1e12},
                                                                {"c3", 0, 1e12},
                                                                {"c4", -1, 1e6},
                                                                {"c5"},
                                                                {"c0", -1e6, 1e6, true, true}});

void check(const Parameters& v, const Location& where) {
  if (v[beta] != 1 && v[beta] != 3) throw LocatedError(where, "beta must be 1 or 3");
  if (v[big_d] > v[big_r]) throw LocatedError(where, "D must be no larger than R");
  if (v[c2] > 0 && v[c3] < 1e-12) throw LocatedError(where, "c3 is too small for this c2");
  if (v[big_b] > 0 && (v[eta] < 1e-3 || v[n] < 1e-3 || v[beta_ters] < 1e-15))
    throw LocatedError(where, "eta, n and beta_ters must be positive where B is");
}

double cutoff(const Parameters& v) { return v[big_r] + v[big_d]; }

ThreeBodyStyle::Parts parts(const Parameters& v, const Parameters& /*mirror*/, double quantum) {
  const double outer_power = v[big_b] > 0 ? 0.5 / v[n] : 0;
  return {{{cutoff(v), 0.5 / std::max(v[big_d], 1e-12), v[alpha], v[beta]},
           {v[c1], v[c2], v[c2] > 0 ? v[c3] : 1, v[h]},
           {v[big_a] / 2 / quantum, v[lambda1], v[big_b] / 2 / quantum, v[lambda2]},
           {v[big_b] > 0 ? v[beta_ters] : 0, v[eta], outer_power, v[eta] * outer_power},
           {v[c4], v[c5], v[c0] / 2 / quantum}}};
}

/// That of Murty and Atwater, Phys. Rev. B 51, 4889 (1995).
Number taper(const Parameters& v, Number r) {
  if (std::abs(r.real() - v[big_r]) >= v[big_d]) return r.real() < v[big_r] ? 1 : 0;
  const Number angle = std::numbers::pi / 2 * (r - v[big_r]) / v[big_d];
  return 0.5 - 9.0 / 16 * std::sin(angle) - 1.0 / 16 * std::sin(3.0 * angle);
}

Number zeta_term(const Parameters& v, const ComplexBond& j, const ComplexBond& k) {
  const Number x2 = (v[h] - j.cosine(k)) * (v[h] - j.cosine(k));
  const Number rise = v[c2] > 0 ? v[c2] * x2 / (v[c3] + x2) : 0;
  const Number y = v[alpha] * (j.length() - k.length());
  return taper(v, k.length()) * (v[c1] + rise * (1.0 + v[c4] * std::exp(-v[c5] * x2))) *
         std::exp(v[beta] == 3 ? y * y * y : y);
}

Number reference_energy(const ThreeBodyPotential& entry, u32 own,
                        const std::vector<ComplexBond>& bonds) {
  Number energy = 0;
  for (const ComplexBond& j : bonds) {
    const Parameters& v = entry.triplet(own, j.element, j.element);
    Number x = 0;
    for (const ComplexBond& k : bonds) {
      if (&k != &j) x += v[beta_ters] * zeta_term(entry.triplet(own, j.element, k.element), j, k);
    }
    const Number order =
        x.real() > 0 && v[big_b] > 0 ? std::pow(1.0 + std::pow(x, v[eta]), -0.5 / v[n]) : 1;
    const Number r = j.length();
    energy += 0.5 * taper(v, r) *
              (v[c0] + v[big_a] * std::exp(-v[lambda1] * r) -
               order * v[big_b] * std::exp(-v[lambda2] * r));
  }
  return energy;
}

}  // namespace tersoff_mod
}  // namespace

const ThreeBodyStyle tersoff_mod_style = {.type = "tersoff-mod",
                                          .title = "modified Tersoff",
                                          .kernel = kernel::THREE_BODY_TERSOFF_MOD,
                                          .columns = tersoff_mod::columns,
                                          .check = tersoff_mod::check,
                                          .cutoff = tersoff_mod::cutoff,
                                          .cutoff_by_triplet = true,
                                          .parts = tersoff_mod::parts,
                                          .reference_energy = tersoff_mod::reference_energy};

}  // namespace lockstep
