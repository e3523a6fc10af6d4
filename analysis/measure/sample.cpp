#include "measure/sample.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/terminal.hpp"

namespace lockstep {

Sample::Sample(const Trajectory& trajectory, const Settings& settings, bool needs_velocities)
    : atoms(atoms_of_species(trajectory.contents(), settings.species)) {
  constexpr std::size_t most_kinds = 16;
  const Contents& contents = trajectory.contents();
  const auto usable = [&](u64 frame) {
    return !needs_velocities || trajectory.has(velocities_field, frame);
  };
  if (!std::ranges::any_of(choose_frames(contents.timeline, {}), usable))
    throw_missing_velocities(contents);
  frames = choose_frames(contents.timeline, settings.frames, usable);

  std::vector<double> census(contents.species.size());
  for (const u32 atom : atoms) ++census[contents.species_of[atom]];
  std::vector<u32> kind_of_species(census.size());
  for (std::size_t species = 0; species < census.size(); ++species) {
    if (census[species] == 0) continue;
    kind_of_species[species] = static_cast<u32>(kinds.size());
    kinds.push_back(contents.species[species]);
    counts.push_back(census[species]);
  }
  if (kinds.size() > most_kinds) {
    warn(fmt::format("there are no results by species for over {}. Choose some with --species",
                     most_kinds));
    std::ranges::fill(kind_of_species, 0);
    kinds = {"all"};
    counts = {size()};
  }
  for (const u32 atom : atoms) kind_of.push_back(kind_of_species[contents.species_of[atom]]);
}

}  // namespace lockstep
