#pragma once

#include <string>
#include <vector>

#include "formats/potential_text.hpp"

namespace lockstep {

/// The functions of the embedded-atom method, at equal steps from zero.
struct EamTables {
  using Values = std::vector<double>;

  std::vector<std::string> elements;
  std::vector<double> masses;
  double cutoff = 0;
  double distance_step = 0;
  double density_step = 0;
  double most_density = 0;        ///< The embedding functions are straight lines from here on.
  std::vector<Values> embedding;  ///< By element.
  std::vector<Values> densities;  ///< A matrix, with a row for each element that gives the density.
  std::vector<Values> pair_terms;  ///< A symmetric matrix, of r times the pair's energy.
  /// Symmetric matrices of the angular-dependent potential's u and w. Other files have none.
  std::vector<Values> dipoles, quadrupoles;

  const Values& density(u32 from, u32 at) const { return densities[from * elements.size() + at]; }
  const Values& pair_term(u32 a, u32 b) const { return pair_terms[a * elements.size() + b]; }
};

/// Reads a funcfl, setfl or Finnis-Sinclair file, which its contents tell apart. `energy` is the
/// file's unit of energy, in the deck's. Throws InputError.
EamTables read_eam(const PotentialText& text, double energy);

/// Reads a setfl file with the further tables of the angular-dependent potential, in its own units.
EamTables read_adp(const PotentialText& text);

}  // namespace lockstep
