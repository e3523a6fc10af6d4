// Which atoms a built system has, and of which species. The seed decides, with the same result on
// every machine.
#pragma once

#include <string>
#include <vector>

#include "model/system.hpp"

namespace lockstep {

struct SpeciesShare {
  std::string name;
  double fraction = 1;
};

/// What set-up draws random numbers for.
enum class Draw : u64 { species, vacancy, place, grain = u64{1} << 40 };

/// 128 random bits that depend on nothing else.
std::array<u32, 4> set_up_bits(u64 seed, Draw purpose, u32 id, u64 attempt = 0);

/// The number of each species among so many atoms: its fraction, to the nearest whole number.
std::vector<u64> species_counts_of(const std::vector<SpeciesShare>& shares, u64 atoms);

/// Returns the index of each atom's share.
std::vector<u32> dealt_shares(const std::vector<SpeciesShare>& shares, u64 atoms, u64 seed);

/// Names the system's species, and gives each atom one.
void deal_species(System& system, const std::vector<SpeciesShare>& shares, u64 seed);

/// Chooses so many of the atoms at random, and returns 1 for those and 0 for the others. Throws
/// InputError if none would be left.
std::vector<u32> choose_vacancies(u64 atoms, u64 count, u64 seed);

/// Takes out so many atoms. The others keep their order. Throws InputError if none would be left.
void make_vacancies(System& system, u64 count, u64 seed);

}  // namespace lockstep
