// The multistate Bennett acceptance ratio: Shirts and Chodera, J. Chem. Phys. 129, 124105 (2008).
#pragma once

#include "series/statistics.hpp"

namespace lockstep {

/// For each state, the samples that were drawn from it, in their order. A sample is a row with its
/// energy in every state, over kT.
using ReducedEnergies = std::vector<std::vector<std::vector<double>>>;

class Mbar {
 public:
  /// Each state needs a sample. `guess` may have the free energies of a like problem.
  explicit Mbar(ReducedEnergies energies, std::vector<double> guess = {});

  /// Over kT, from that of the first state.
  const std::vector<double>& free_energies() const { return free_energies_; }

  /// The error allows for the correlation of each state's samples in time.
  Estimate difference(std::size_t from, std::size_t to) const;

  /// The chance that a sample of one state is taken for one of another, by rows.
  std::vector<std::vector<double>> overlap() const;

  /// The logarithm of a sample's weight in a state in which all energies are zero.
  double log_weight(const std::vector<double>& sample) const;

 private:
  ReducedEnergies energies_;
  std::vector<double> free_energies_;
};

/// Where a set of states comes nearest to falling apart.
struct WeakestLink {
  double overlap = 1;              ///< The sum over the pairs of states on either side.
  std::size_t one = 0, other = 0;  ///< The pair across it that overlaps most.
};

WeakestLink weakest_link(const std::vector<std::vector<double>>& overlap);

}  // namespace lockstep
