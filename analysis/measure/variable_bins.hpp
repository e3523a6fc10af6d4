#pragma once

#include "measure/analysis.hpp"

namespace lockstep {

/// Even bins along one to three variables. The first changes fastest.
struct VariableBins {
  struct Axis {
    u32 variable = 0;
    double first = 0, spacing = 0;  ///< `first` is the middle of a bin.
    std::size_t count = 0;
    bool periodic = false;
  };

  std::size_t size() const;
  /// Takes the values of all variables. Returns nothing outside the bins.
  std::optional<std::size_t> bin_of(std::span<const double> values) const;
  /// Returns a bin's place along an axis.
  std::size_t place_of(std::size_t bin, std::size_t axis) const;
  /// Sets the variables of the axes to the middle of a bin.
  void go_to(std::size_t bin, std::span<double> values) const;

  std::vector<Axis> axes;
};

/// A free energy on bins, with NaN where it is not known.
struct Landscape {
  std::vector<double> values, errors;
};

/// Returns -kT ln of the probabilities, from the least of them.
std::vector<double> free_energies_of(std::vector<double> probabilities, double thermal_energy);

/// Draws each variable's own profile and, for two, a map.
Figure landscape_figure(const VariableBins& bins, const Landscape& landscape,
                        const std::vector<CollectiveVariable>& variables, const UnitSystem& units,
                        double thermal_energy);

}  // namespace lockstep
