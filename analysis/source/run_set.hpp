// The runs that together give one free energy, one barrier or one set of elastic constants.
#pragma once

#include "forces/alchemy/alchemy_potential.hpp"
#include "forces/bias/bias_potential.hpp"
#include "schema/node.hpp"
#include "source/thermo_table.hpp"

namespace lockstep {

struct RecordedRun {
  std::filesystem::path folder;
  std::string text;  ///< Of its deck.
  Node deck;
  ThermoTable table;

  /// Returns the rows of one stage: the chosen one, or else the last that takes steps.
  std::vector<u64> rows(FrameChoice choice) const;
  const Stage& stage_of(u64 row) const {
    return table.timeline.stages.at(table.timeline.stage_of.at(row));
  }
  /// Throws InputError unless the stage samples one temperature.
  double temperature_in(const Stage& stage) const;
  /// The variables, which have no atoms, and the stage's biases. The deck must have variables.
  BiasPotential biases_in(const Stage& stage) const;
  /// True if a stage has this key.
  bool has_stage_with(std::string_view key) const;
};

/// Reads one run's folder, or the runs of a sweep that `chosen` picks. It needs none of the files
/// that their decks name. Throws InputError if they differ in more than their seeds, their starting
/// structures, their lengths, their windows, their strains, their images and their biases.
std::vector<RecordedRun> read_run_set(const Input& input, const std::string& chosen = "");

/// Returns the folders of a sweep's runs, or else just this one.
std::vector<std::filesystem::path> run_folders(const std::filesystem::path& folder);

}  // namespace lockstep
