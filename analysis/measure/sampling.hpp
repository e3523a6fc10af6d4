// What the analyses of free energies share.
#pragma once

#include "measure/analysis.hpp"
#include "series/mbar.hpp"

namespace lockstep {

/// The rows of a run that count as samples.
struct SampleRows {
  std::vector<u64> rows;
  double independent = 0;  ///< How many independent samples they are worth.
};

/// Leaves out the rows before any of the series has settled, and those so close that they add
/// nothing, unless the settings want all. Each series has a value for each row. Throws InputError
/// if there are too few.
SampleRows sample_rows(const RecordedRun& run, std::span<const u64> rows,
                       const std::vector<std::vector<double>>& series, const Settings& settings);

/// Warns of states that overlap little, and refuses those that hardly do. `kind` is their name.
void check_overlap(const WeakestLink& link, std::string_view kind, bool anyway,
                   const std::function<std::string(std::size_t)>& name_of);

Panel overlap_panel(const std::vector<std::vector<double>>& overlap, const std::string& kind);

/// Returns the samples of each state whose place in time, from 0 to 1, is `wanted`.
ReducedEnergies part_of(const ReducedEnergies& energies, const std::function<bool(double)>& wanted);

}  // namespace lockstep
