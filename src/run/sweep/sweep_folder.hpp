// What a sweep's folder holds besides the files of its runs.
#pragma once

#include <filesystem>

#include "deck/sweep.hpp"

namespace lockstep {

/// Removes the files that a sweep and its runs have written there, and no others.
void clear_sweep(const std::filesystem::path& folder);

/// Throws InputError if a sweep would destroy this file.
void require_sweep_spares(const std::filesystem::path& input, const std::filesystem::path& folder);

/// Throws InputError if clearing an earlier sweep would destroy an input of this single run.
void require_earlier_sweep_spares(const std::filesystem::path& deck_path, const Deck& deck,
                                  const std::filesystem::path& folder);

/// True if the folder holds a sweep that release 0.1.0 began.
bool holds_first_release_sweep(const std::filesystem::path& folder);

/// Writes the sweep's deck to the folder, and removes the outdated table and summary. Throws
/// InputError if those files are not a sweep's, or are from a larger sweep.
void open_sweep(const std::filesystem::path& folder, const Sweep& sweep);

/// True if a run's summary says that it became unstable. Such a run is not resumed.
bool became_unstable(const std::filesystem::path& run);

/// Changes the status of a run that had finished a shorter deck to "stopped".
void mark_unfinished(const std::filesystem::path& run);

}  // namespace lockstep
