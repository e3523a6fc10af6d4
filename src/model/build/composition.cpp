#include "model/build/composition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "cpu/host.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

/// Selection sampling: each item draws its class from those that are left.
std::vector<u32> deal(std::vector<u64> left, Draw purpose, u64 seed) {
  std::vector<u32> classes(std::accumulate(left.begin(), left.end(), u64{0}));
  for (u32 id = 0; id < classes.size(); ++id) {
    const std::array<u32, 4> bits = set_up_bits(seed, purpose, id);
    auto draw = static_cast<u64>(u128{u64{bits[0]} << 32 | bits[1]} * (classes.size() - id) >> 64);
    u32& dealt = classes[id];
    for (; draw >= left[dealt]; ++dealt) draw -= left[dealt];
    --left[dealt];
  }
  return classes;
}

}  // namespace

// Set-up has no step, so that part of the key tells its draws apart.
std::array<u32, 4> set_up_bits(u64 seed, Draw purpose, u32 id, u64 attempt) {
  const auto bits = kernel::host::random_bits(seed, kernel::host::RANDOM_SPECIES, id,
                                              static_cast<u64>(purpose) + attempt);
  return {bits.a, bits.b, bits.c, bits.d};
}

std::vector<u64> species_counts_of(const std::vector<SpeciesShare>& shares, u64 atoms) {
  double total = 0;
  for (const SpeciesShare& share : shares) total += share.fraction;
  std::vector<u64> counts;
  std::vector<double> remainders;
  for (const SpeciesShare& share : shares) {
    const double exact = share.fraction / total * static_cast<double>(atoms);
    counts.push_back(static_cast<u64>(exact));
    remainders.push_back(exact - std::floor(exact));
  }
  for (u64 dealt = std::accumulate(counts.begin(), counts.end(), u64{0}); dealt < atoms; ++dealt) {
    const auto largest = std::ranges::max_element(remainders);
    ++counts[static_cast<std::size_t>(largest - remainders.begin())];
    *largest = -1;
  }
  return counts;
}

std::vector<u32> dealt_shares(const std::vector<SpeciesShare>& shares, u64 atoms, u64 seed) {
  return deal(species_counts_of(shares, atoms), Draw::species, seed);
}

void deal_species(System& system, const std::vector<SpeciesShare>& shares, u64 seed) {
  for (const SpeciesShare& share : shares) system.species.push_back(share.name);
  if (shares.size() < 2) return;
  const std::vector<u32> species = dealt_shares(shares, system.atoms.size(), seed);
  for (std::size_t id = 0; id < species.size(); ++id) system.atoms[id].species = species[id];
}

std::vector<u32> choose_vacancies(u64 atoms, u64 count, u64 seed) {
  if (count >= atoms)
    throw InputError(fmt::format("{} vacancies leave none of the {} atoms", count, atoms));
  return deal({atoms - count, count}, Draw::vacancy, seed);
}

void make_vacancies(System& system, u64 count, u64 seed) {
  std::vector<Atom>& atoms = system.atoms;
  const std::vector<u32> vacant = choose_vacancies(atoms.size(), count, seed);
  std::size_t kept = 0;
  for (std::size_t id = 0; id < atoms.size(); ++id) {
    if (vacant[id] == 0) atoms[kept++] = atoms[id];
  }
  atoms.resize(kept);
}

}  // namespace lockstep
