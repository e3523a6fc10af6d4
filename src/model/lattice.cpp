#include "model/lattice.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/portable_math.hpp"
#include "cpu/host.hpp"

namespace lockstep {
namespace {

constexpr u32 parts = 12;
/// In twelfths of the cell's edges.
using Basis = std::vector<std::array<u32, 3>>;

const Basis& basis_of(const Lattice& lattice) {
  static const std::map<std::string, Basis> bases = {
      {"sc", {{0, 0, 0}}},
      {"bcc", {{0, 0, 0}, {6, 6, 6}}},
      {"fcc", {{0, 0, 0}, {6, 6, 0}, {6, 0, 6}, {0, 6, 6}}},
      {"hcp", {{0, 0, 0}, {6, 6, 0}, {6, 10, 6}, {0, 4, 6}}},
      {"diamond",
       {{0, 0, 0}, {6, 6, 0}, {6, 0, 6}, {0, 6, 6}, {3, 3, 3}, {9, 9, 3}, {9, 3, 9}, {3, 9, 9}}}};
  return bases.at(lattice.type);
}

/// The cell's edges over the constant. That of hcp is the orthorhombic cell of four atoms.
Vec3 shape_of(const Lattice& lattice) {
  return lattice.type == "hcp" ? Vec3{1, std::sqrt(3.0), lattice.c_over_a} : Vec3{1, 1, 1};
}

u64 site_count(const Lattice& lattice) {
  const double count = static_cast<double>(basis_of(lattice).size()) * lattice.cells[0] *
                       lattice.cells[1] * lattice.cells[2];
  require_room_for_atoms(count);
  return static_cast<u64>(count);
}

/// Selection sampling: each site draws from the atoms that are left.
void deal_species(std::vector<Atom>& atoms, std::vector<u64> left, u64 seed) {
  for (u32 id = 0; id < atoms.size(); ++id) {
    const auto bits = kernel::host::random_bits(seed, kernel::host::RANDOM_SPECIES, id, 0);
    auto draw = static_cast<u64>(u128{u64{bits.a} << 32 | bits.b} * (atoms.size() - id) >> 64);
    u32 species = 0;
    for (; draw >= left[species]; ++species) draw -= left[species];
    --left[species];
    atoms[id].species = species;
  }
}

/// Whole cells of tilt leave the crystal as it is. Only its box changes.
void lean(System& system, Vec3 xy_xz_yz) {
  Mat3 vectors = system.box.vectors();
  vectors[1].x = xy_xz_yz.x;
  vectors[2].x = xy_xz_yz.y;
  vectors[2].y = xy_xz_yz.z;
  const Box leaning(vectors);
  for (Atom& atom : system.atoms)
    atom.position = {leaning.locate(system.box.wrapped(atom.position)).fraction};
  system.box = leaning;
}

}  // namespace

double Lattice::constant_at(double density) const {
  const Vec3 shape = shape_of(*this);
  return portable::cube_root(static_cast<double>(basis_of(*this).size()) /
                             (density * shape.y * shape.z));
}

std::vector<u64> Lattice::census() const {
  const u64 sites = site_count(*this);
  double total = 0;
  for (const SpeciesShare& share : species) total += share.fraction;
  std::vector<u64> counts;
  std::vector<double> remainders;
  for (const SpeciesShare& share : species) {
    const double exact = share.fraction / total * static_cast<double>(sites);
    counts.push_back(static_cast<u64>(exact));
    remainders.push_back(exact - std::floor(exact));
  }
  for (u64 dealt = std::accumulate(counts.begin(), counts.end(), u64{0}); dealt < sites; ++dealt) {
    const auto largest = std::ranges::max_element(remainders);
    ++counts[static_cast<std::size_t>(largest - remainders.begin())];
    *largest = -1;
  }
  return counts;
}

System build_lattice(const Lattice& lattice, u64 seed) {
  const auto& cells = lattice.cells;
  const Vec3 cell = lattice.constant * shape_of(lattice);
  System system{Box::orthogonal({cell.x * cells[0], cell.y * cells[1], cell.z * cells[2]}), {}, {}};
  for (const SpeciesShare& share : lattice.species) system.species.push_back(share.name);
  system.atoms.reserve(site_count(lattice));

  const auto fraction = [&](std::size_t axis, u32 index, u32 part) {
    return static_cast<u64>((u128{u64{index} * parts + part} << 64) / (u128{cells[axis]} * parts));
  };
  for (u32 z = 0; z < cells[2]; ++z) {
    for (u32 y = 0; y < cells[1]; ++y) {
      for (u32 x = 0; x < cells[0]; ++x) {
        for (const auto& site : basis_of(lattice)) {
          system.atoms.push_back({.position = {{fraction(0, x, site[0]), fraction(1, y, site[1]),
                                                fraction(2, z, site[2])}}});
        }
      }
    }
  }
  if (lattice.tilt != std::array<u32, 3>{})
    lean(system, {cell.x * lattice.tilt[0], cell.x * lattice.tilt[1], cell.y * lattice.tilt[2]});
  if (lattice.species.size() > 1) deal_species(system.atoms, lattice.census(), seed);
  return system;
}

}  // namespace lockstep
