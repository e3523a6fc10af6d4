// Baskes, Phys. Rev. B 46, 2727 (1992), gives the pair function for first neighbours. Lee and
// Baskes, Phys. Rev. B 62, 8564 (2000), add the second. Where those leave a choice, this takes
// LAMMPS's.
#include "forces/meam/pair_function.hpp"

#include <algorithm>
#include <cmath>

#include "core/portable_math.hpp"

namespace lockstep {
namespace {
namespace meam_pairs {

using Weights = std::array<double, 3>;
using Densities = std::array<double, 4>;

constexpr double least_density = 1e-14;

double square(double x) { return x * x; }
double smooth_step(double x) { return square(1 - portable::power(1 - std::clamp(x, 0.0, 1.0), 4)); }
double weighted(const Weights& t, const Weights& squares) {
  return t[0] * squares[0] + t[1] * squares[1] + t[2] * squares[2];
}

double angular_factor(const MeamParameters& meam, u32 element, double gamma) {
  const int ibar = meam.elements[element].ibar;
  const double power = meam.gsmooth_factor, turn = -power / (power + 1);
  if (ibar == 1) return portable::exp(gamma / 2);
  if (ibar == 3) return 2 / (1 + portable::exp(-gamma));
  if (ibar != -5 && gamma < turn)
    return std::sqrt(portable::pow(turn / gamma, power) / (power + 1));
  return std::copysign(std::sqrt(std::abs(1 + gamma)), 1 + gamma);
}

/// The angular factor in the element's own structure, if its background has one.
double factor_at_rest(const MeamParameters& meam, u32 element, const Weights& t) {
  const ReferenceStructure& own = meam.pair(element, element).structure;
  if (meam.elements[element].ibar <= 0) return 1;
  return angular_factor(meam, element, weighted(t, own.shapes) / square(own.coordination));
}

Densities densities_at(const MeamParameters& meam, u32 element, double r) {
  const MeamParameters::Element& own = meam.elements[element];
  Densities densities{};
  for (std::size_t l = 0; l < densities.size(); ++l)
    densities[l] =
        own.rho0 * portable::exp(-own.beta[l] * (r / meam.pair(element, element).re - 1));
  return densities;
}

/// What one atom of `other`, on the ellipse C, leaves of a bond between two of `own`.
double screening(const MeamParameters& meam, u32 own, u32 other, double c) {
  const MeamParameters::Screen& limits = meam.screen(own, own, other);
  if (limits.c_min == limits.c_max) return c < limits.c_max ? 0 : 1;
  return smooth_step((c - limits.c_min) / (limits.c_max - limits.c_min));
}

/// The number of second neighbours of `own` in its structure with `other`, times their screening.
double second_neighbors(const MeamParameters& meam, u32 own, u32 other) {
  const ReferenceStructure& structure = meam.pair(own, other).structure;
  const double c = structure.name == "dia3" ? 1 : 4 / square(structure.second_ratio) - 1;
  const double unlike = screening(meam, own, other, c);
  if (structure.name == "l12" && own < other)
    return structure.second_count * square(unlike * screening(meam, own, own, c));
  return structure.second_count * portable::power(unlike, structure.screeners);
}

double embedding_energy(const MeamParameters& meam, u32 element, double density) {
  const double strength = meam.elements[element].a * meam.pair(element, element).ec;
  return density > 0 ? strength * density * portable::log(density)
                     : -meam.emb_lin_neg * strength * density;
}

/// The energy of an atom in the reference structure.
double rose_energy(const MeamParameters& meam, const MeamParameters::Pair& pair, double r) {
  const double x = pair.alpha * (r / pair.re - 1);
  double cubic = x < 0 ? pair.repuls : pair.attrac;
  if (meam.erose_form == 0) cubic *= pair.re / r;
  if (meam.erose_form == 1) cubic = pair.repuls / r - pair.attrac;
  return -pair.ec * (1 + x + cubic * x * x * x) * portable::exp(-x);
}

/// An atom's surroundings in a reference structure.
struct Site {
  u32 element;
  double spherical;
  Weights t, squares = {};

  double energy(const MeamParameters& meam) const {
    const double gamma = spherical < least_density ? 0 : weighted(t, squares) / square(spherical);
    const double background = background_density(meam, element) *
                              (meam.mixture_ref_t == 1 ? factor_at_rest(meam, element, t) : 1);
    return embedding_energy(meam, element,
                            spherical * angular_factor(meam, element, gamma) / background);
  }
};

/// The t's of two elements, weighted by the spherical densities that they give.
Weights mean_t(const MeamParameters& meam, u32 own, double from_own, u32 other, double from_other) {
  Weights t = meam.elements[own].t;
  for (std::size_t l = 0; l < t.size() && meam.ialloy != 2 && from_other > 0; ++l)
    t[l] += (meam.elements[other].t[l] - t[l]) * from_other / (from_own + from_other);
  return t;
}

/// The majority site of L1_2 has eight like neighbours, and four unlike ones in a plane.
Site majority_site(const MeamParameters& meam, u32 own, u32 other, double r) {
  const Densities like = densities_at(meam, own, r), unlike = densities_at(meam, other, r);
  Site site = {own, 8 * like[0] + 4 * unlike[0],
               mean_t(meam, own, 8 * like[0], other, 4 * unlike[0])};
  const double own_t = meam.ialloy == 1 ? meam.elements[own].t[1] : 1;
  const double other_t = meam.ialloy == 1 ? meam.elements[other].t[1] : 1;
  const double norm = 8 * like[0] * square(own_t) + 4 * unlike[0] * square(other_t);
  if (norm > 0)
    site.squares[1] =
        8.0 / 3 * square(own_t * like[2] - other_t * unlike[2]) * site.spherical / norm;
  return site;
}

/// A site whose nearest neighbours are all of the other kind. In a molecule, the commoner kind has
/// only one.
Site alternating_site(const MeamParameters& meam, u32 own, u32 other, bool commoner, double r) {
  const ReferenceStructure& structure =
      commoner ? *find_reference_structure("dim") : meam.pair(own, other).structure;
  const Densities from = densities_at(meam, other, r);
  Site site = {own, structure.coordination * from[0],
               meam.elements[meam.ialloy == 2 ? own : other].t};
  for (std::size_t l = 0; l < site.squares.size(); ++l)
    site.squares[l] = structure.shapes[l] * square(from[l + 1]);
  return site;
}

Site site_of(const MeamParameters& meam, u32 own, u32 other, std::size_t kind, double r) {
  const MeamParameters::Pair& pair = meam.pair(own, other);
  const bool commoner = pair.structure.sites[kind] > 1;
  Site site = commoner && pair.structure.name == "l12"
                  ? majority_site(meam, own, other, r)
                  : alternating_site(meam, own, other, commoner, r);
  if (pair.nn2 == 1)
    site.spherical += second_neighbors(meam, own, other) *
                      densities_at(meam, own, pair.structure.second_ratio * r)[0];
  return site;
}

double first_neighbor_function(const MeamParameters& meam, u32 a, u32 b, double r);

/// The pair function, if the second neighbours have that same function. It is a series in their
/// distance, of which LAMMPS takes ten terms after the first.
double recursive_function(const MeamParameters& meam, u32 a, u32 b, double r) {
  const ReferenceStructure& structure = meam.pair(a, b).structure;
  const double ratio = -second_neighbors(meam, a, b) / structure.coordination;
  double sum = first_neighbor_function(meam, a, b, r);
  for (int n = 1; n <= 10 && ratio != 0; ++n) {
    const double term =
        portable::power(ratio, n) *
        first_neighbor_function(meam, a, b, r * portable::power(structure.second_ratio, n));
    if (std::abs(term) < 1e-20) break;
    sum += term;
  }
  return sum;
}

/// In the MoSi2 structure, the commoner element is the first if that has the diamond lattice, and
/// otherwise the second. LAMMPS does not divide these densities by a background.
double c11_function(const MeamParameters& meam, u32 a, u32 b, double r) {
  const u32 common = meam.pair(a, a).structure.name == "dia" ? a : b, rare = a + b - common;
  const Densities x = densities_at(meam, common, r), y = densities_at(meam, rare, r);
  if (std::max(x[0], y[0]) <= least_density) return 0;
  const Weights t = mean_t(meam, common, x[0], rare, y[0]);
  const Weights squares = {square(x[1] - y[1]), square(x[2] + y[2]) / 6,
                           121.0 / 40 * square(x[3] - y[3])};
  const double at_common = std::sqrt(square(5 * (x[0] + y[0])) + weighted(t, squares));
  const double at_rare = std::sqrt(square(10 * x[0]) + 2.0 / 3 * t[1] * square(x[2]));
  return (3 * rose_energy(meam, meam.pair(a, b), r) -
          2 * embedding_energy(meam, common, at_common) - embedding_energy(meam, rare, at_rare) -
          5 * first_neighbor_function(meam, common, common, r)) /
         10;
}

/// What is left of a formula unit's energy without its embedding energies and the bonds of like
/// atoms, for each bond between the two kinds of site.
double first_neighbor_function(const MeamParameters& meam, u32 a, u32 b, double r) {
  const MeamParameters::Pair& pair = meam.pair(a, b);
  const ReferenceStructure& structure = pair.structure;
  if (r == 0) return 0;
  if (structure.name == "c11") return c11_function(meam, a, b, r);
  const std::array sites = {site_of(meam, a, b, 0, r), site_of(meam, b, a, 1, r)};
  if (std::max(sites[0].spherical, sites[1].spherical) <= least_density) return 0;
  double energy = 0;
  for (std::size_t kind = 0; kind < sites.size(); ++kind)
    energy += structure.sites[kind] * (rose_energy(meam, pair, r) - sites[kind].energy(meam));
  if (structure.name == "l12") energy -= 12 * recursive_function(meam, a, a, r);
  const auto across_angle = [&](u32 own, u32 other) {
    return screening(meam, own, other, 1) *
           first_neighbor_function(meam, own, own, structure.second_ratio * r);
  };
  if (structure.bent() && a != b)
    energy -= across_angle(a, b) + (structure.name == "zig" ? across_angle(b, a) : 0);
  return energy / structure.coordination;
}

double with_second_neighbors(const MeamParameters& meam, u32 a, u32 b, double r) {
  const ReferenceStructure& structure = meam.pair(a, b).structure;
  const auto like_bonds = [&](u32 own, u32 other, int sites) {
    const double bonds = sites * second_neighbors(meam, own, other) / 2;
    return bonds > 0 ? bonds * recursive_function(meam, own, own, structure.second_ratio * r) : 0;
  };
  const std::array<std::string_view, 4> compounds = {"b1", "b2", "l12", "dia"};
  if (std::ranges::count(compounds, structure.name) == 0) return recursive_function(meam, a, b, r);
  return first_neighbor_function(meam, a, b, r) -
         (like_bonds(a, b, structure.sites[0]) + like_bonds(b, a, structure.sites[1])) /
             structure.coordination;
}

/// The repulsion of Ziegler, Biersack and Littmark, with the constants that LAMMPS's MEAM has.
double nuclear_repulsion(double first, double second, double r) {
  const double x = r * (portable::pow(first, 0.23) + portable::pow(second, 0.23)) / 0.4685;
  const double phi = 0.18175 * portable::exp(-3.1998 * x) + 0.50986 * portable::exp(-0.94229 * x) +
                     0.28022 * portable::exp(-0.4029 * x) + 0.028171 * portable::exp(-0.20162 * x);
  return 14.3997 * first * second * phi / r;
}

}  // namespace meam_pairs
}  // namespace

double background_density(const MeamParameters& meam, u32 element) {
  using namespace meam_pairs;
  const MeamParameters::Element& own = meam.elements[element];
  const MeamParameters::Pair& pair = meam.pair(element, element);
  double density = own.rho0 * pair.structure.coordination;
  if (meam.mixture_ref_t == 1 || meam.bkgd_dyn == 1) return density;
  if (pair.nn2 == 1)
    density += second_neighbors(meam, element, element) *
               densities_at(meam, element, pair.structure.second_ratio * pair.re)[0];
  return density * factor_at_rest(meam, element, own.t);
}

std::vector<double> pair_function(const MeamParameters& meam, u32 a, u32 b) {
  using namespace meam_pairs;
  const MeamParameters::Pair& pair = meam.pair(a, b);
  std::vector<double> values(meam_table_points);
  for (std::size_t n = 1; n < values.size(); ++n) {
    const double r = static_cast<double>(n) * meam_table_step(meam);
    // ZBL takes over as Rose's scaled distance falls from -1 to -3.
    const double share = pair.zbl == 1 ? smooth_step((pair.alpha * (r / pair.re - 1) + 3) / 2) : 1;
    if (share > 0)
      values[n] = share * (pair.nn2 == 1 ? with_second_neighbors(meam, a, b, r)
                                         : first_neighbor_function(meam, a, b, r));
    if (share < 1)
      values[n] += (1 - share) * nuclear_repulsion(meam.elements[a].atomic_number,
                                                   meam.elements[b].atomic_number, r);
  }
  // LAMMPS has a well here, which would hold atoms that overlap.
  values[0] = 2 * values[1] - values[2];
  return values;
}

}  // namespace lockstep
