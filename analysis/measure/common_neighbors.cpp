#include "measure/common_neighbors.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>

namespace lockstep {
namespace {

constexpr std::size_t close_packed = 12;
constexpr std::size_t body_centred = 14;
constexpr std::size_t tetrahedral = 4;

using Tetrahedron = std::array<NearestAtoms::Neighbor, tetrahedral>;

/// Row i has a bit for each of an atom's neighbours that is bonded to neighbour i.
using Bonds = std::array<unsigned, body_centred>;

/// Returns a pair's signature as three digits: its common neighbours, the bonds among those, and
/// the size of the largest connected set of those bonds.
int signature(const Bonds& bonds, std::size_t neighbor) {
  const unsigned common = bonds[neighbor];
  int all_ends = 0;
  int most_ends = 0;
  for (unsigned left = common; left != 0;) {
    int ends = 0;
    for (unsigned open = left & -left; open != 0; open &= left) {
      const unsigned bonded = bonds[std::countr_zero(open)] & common;
      left &= ~(open & -open);
      ends += std::popcount(bonded);
      open |= bonded;
    }
    all_ends += ends;
    most_ends = std::max(most_ends, ends);
  }
  return all_ends >= 20 ? 0 : 100 * std::popcount(common) + 10 * (all_ends / 2) + most_ends / 2;
}

/// Bonds reach halfway from the shell at `distance` to the one at sqrt(2) times that.
std::vector<int> signatures(std::span<const Vec3> shell, double distance) {
  const double cutoff = (1 + std::numbers::sqrt2) / 2 * distance;
  Bonds bonds{};
  for (std::size_t a = 0; a < shell.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const unsigned bonded =
          dot(shell[a] - shell[b], shell[a] - shell[b]) < cutoff * cutoff ? 1 : 0;
      bonds[a] |= bonded << b;
      bonds[b] |= bonded << a;
    }
  }
  std::vector<int> all(shell.size());
  for (std::size_t neighbor = 0; neighbor < shell.size(); ++neighbor)
    all[neighbor] = signature(bonds, neighbor);
  return all;
}

double sum_of_lengths(std::span<const Vec3> vectors) {
  return std::accumulate(vectors.begin(), vectors.end(), 0.0,
                         [](double total, Vec3 v) { return total + norm(v); });
}

/// Returns fcc, hcp or other for a shell of twelve atoms.
Structure close_packing(std::span<const Vec3> shell) {
  const std::vector<int> found = signatures(shell, sum_of_lengths(shell) / close_packed);
  const auto count = [&](int wanted) { return std::ranges::count(found, wanted); };
  if (count(421) == 12) return Structure::fcc;
  return count(421) == 6 && count(422) == 6 ? Structure::hcp : Structure::other;
}

Structure metallic_structure(std::span<const NearestAtoms::Neighbor> nearest) {
  if (nearest.size() < close_packed) return Structure::other;
  std::array<Vec3, body_centred> vectors;
  std::ranges::transform(nearest, vectors.begin(), &NearestAtoms::Neighbor::apart);
  const std::span<const Vec3> shell = vectors;
  const Structure packing = close_packing(shell.first(close_packed));
  if (packing != Structure::other || nearest.size() < body_centred) return packing;
  const double edges =
      2 / std::numbers::sqrt3 * sum_of_lengths(shell.first(8)) + sum_of_lengths(shell.subspan(8));
  const std::vector<int> found = signatures(shell, edges / body_centred);
  return std::ranges::count(found, 666) == 8 && std::ranges::count(found, 444) == 6
             ? Structure::bcc
             : Structure::other;
}

/// The neighbours of an atom's four neighbours form an fcc shell in cubic diamond, and an hcp shell
/// in hexagonal diamond: Maras et al., Comput. Phys. Commun. 205, 13 (2016).
Structure diamond_structure(std::span<const Tetrahedron> tetrahedra, u32 atom) {
  std::array<Vec3, close_packed> shell;
  std::size_t count = 0;
  for (const NearestAtoms::Neighbor& first : tetrahedra[atom]) {
    const Tetrahedron& next = tetrahedra[first.atom];
    const auto leads_back = [&](const NearestAtoms::Neighbor& second) {
      const Vec3 path = first.apart + second.apart;
      return second.atom == atom && dot(path, path) < 1e-6 * first.square;
    };
    if (std::ranges::count_if(next, leads_back) != 1) return Structure::other;
    for (const NearestAtoms::Neighbor& second : next) {
      if (!leads_back(second)) shell[count++] = first.apart + second.apart;
    }
  }
  const Structure packing = close_packing(shell);
  return packing == Structure::fcc   ? Structure::cubic_diamond
         : packing == Structure::hcp ? Structure::hexagonal_diamond
                                     : Structure::other;
}

}  // namespace

std::vector<Structure> local_structures(const Snapshot& frame) {
  std::vector<Structure> found(frame.positions.size());
  std::vector<Tetrahedron> tetrahedra(found.size());
  NearestAtoms(frame.cell, frame.positions).each_atom(body_centred, [&](u32 atom, auto nearest) {
    found[atom] = metallic_structure(nearest);
    std::copy_n(nearest.begin(), std::min(nearest.size(), tetrahedral), tetrahedra[atom].begin());
  });
#pragma omp parallel for schedule(dynamic, 256)
  for (u32 atom = 0; atom < found.size(); ++atom) {
    if (found[atom] == Structure::other) found[atom] = diamond_structure(tetrahedra, atom);
  }
  return found;
}

}  // namespace lockstep
