#pragma once

#include "deck/recorded.hpp"
#include "source/input.hpp"

namespace lockstep {

/// The rows of a thermo.csv, or the scalar observables of another program's H5MD file.
struct ThermoTable {
  std::string name;
  UnitSystem units;
  Timeline timeline;
  std::vector<std::pair<std::string, std::vector<double>>> columns;
  int dimension = 3;
  bool open = false;  ///< True if the system is known to have an open axis.
  bool anyway = false;
  std::vector<std::string> terms = common_terms();  ///< Of the energy.
  std::vector<std::string> dihedrals;  ///< Their values() are gathered round their mean.

  /// Returns null if there is no such column.
  const std::vector<double>* find(std::string_view column) const;
  /// The column may also be "time". Throws InputError if there is no such column.
  std::vector<double> values(const std::string& column, std::span<const u64> rows) const;
  /// Returns an empty text if the unit is not known.
  std::string unit_of(std::string_view column) const;
};

/// The table has at least one row. Throws InputError.
ThermoTable read_thermo_table(const Input& input);

}  // namespace lockstep
