// The analyses, with what they take and give. docs/analysis.md has their definitions.
#pragma once

#include "measure/property.hpp"
#include "plot/figure.hpp"
#include "series/statistics.hpp"
#include "source/atom_choice.hpp"
#include "source/placement.hpp"
#include "source/run_set.hpp"
#include "source/sweep_results.hpp"
#include "source/thermo_table.hpp"

namespace lockstep {

/// The selections are as they were typed. The defaults are those of MDAnalysis.
struct HydrogenBondCriteria {
  std::string with, donors, hydrogens, acceptors;
  double distance = 3;  ///< This is the longest from the donor to the acceptor.
  double angle = 150;   ///< The angle at the hydrogen must exceed so many degrees.
};

/// Each analysis uses some of these settings. Lengths and times are in the file's units.
struct Settings {
  FrameChoice frames;
  AtomChoice atoms;
  std::optional<double> r_max, q_max, max_lag;
  std::optional<u32> bins;
  std::string fit;
  std::string axis = "z";
  std::vector<std::string> columns;
  std::string against;
  std::string runs;  ///< Chooses among those of a sweep, as `frames` does among frames.
  std::vector<std::string> variables;
  std::optional<double> known;  ///< A free energy per atom at the thermostat's temperature.
  FitChoice superposition;
  HydrogenBondCriteria hydrogen_bonds;
  PropertyOptions properties;
  std::string list;  ///< This is the file for a list of the hydrogen bonds or defects, or empty.
  bool no_fit = false;
  bool per_residue = false;
  bool per_molecule = false;
  bool exact = false;
  bool center = false;
  bool keep_drift = false;
  bool all_rows = false;
  double megabytes = 1000;
};

/// A column holds either numbers or texts.
struct Column {
  std::string name;
  std::vector<double> numbers;
  std::vector<std::string> texts;
};

struct Measurement {
  std::string name;
  Estimate estimate;
  std::string unit;
};

struct Result {
  std::vector<u64> frames;  ///< These are the frames or the rows that were used.
  std::vector<Column> table;
  Figure figure;
  std::vector<Measurement> findings;
  std::optional<std::size_t> atoms;  ///< This counts the atoms of a body that was measured.
  std::vector<Column> list;          ///< This is what `Settings::list` asks for.

  const Column& column(std::string_view name) const;
};

std::string csv_text(const std::vector<Column>& table);

// All of the analyses throw InputError.
Result radial_distribution(const Trajectory& trajectory, const Settings& settings);
Result structure_factor(const Trajectory& trajectory, const Settings& settings);
Result mean_square_displacement(const Trajectory& trajectory, const Settings& settings);
Result velocity_autocorrelation(const Trajectory& trajectory, const Settings& settings);
Result profile(const Trajectory& trajectory, const Settings& settings);
Result structure_fractions(const Trajectory& trajectory, const Settings& settings);
Result centrosymmetry_distribution(const Trajectory& trajectory, const Settings& settings);
Result point_defects(const Trajectory& trajectory, const Settings& settings);
Result root_mean_square_deviation(const Trajectory& trajectory, const Settings& settings);
Result root_mean_square_fluctuation(const Trajectory& trajectory, const Settings& settings);
Result radius_of_gyration(const Trajectory& trajectory, const Settings& settings);
Result hydrogen_bonds(const Trajectory& trajectory, const Settings& settings);
Result viscosity(const ThermoTable& table, const Settings& settings);
Result green_kubo_conductivity(const ThermoTable& table, const Settings& settings);
/// It is from the heat flux, or from the profile between a hot and a cold region.
Result conductivity(const Input& input, const Settings& settings);
Result column_curves(const ThermoTable& table, const Settings& settings);
Result thermo_statistics(const ThermoTable& table, const Settings& settings);
Result sweep_curves(const SweepResults& sweep, const Settings& settings);
Result alchemical_free_energy(const std::vector<RecordedRun>& runs, const Settings& settings);
Result solid_free_energy(const std::vector<RecordedRun>& runs, const Settings& settings);
/// It is whichever of those two the runs have.
Result free_energy(const std::vector<RecordedRun>& runs, const Settings& settings);
Result elastic_constants(const std::vector<RecordedRun>& runs, const Settings& settings);
Result barrier(const std::vector<RecordedRun>& runs, const Settings& settings);
Result potential_of_mean_force(const std::vector<RecordedRun>& runs, const Settings& settings);

/// Lays out the result of `thermo_statistics` for people to read, with a header.
std::vector<std::vector<std::string>> thermo_summary(const Result& result);

}  // namespace lockstep
