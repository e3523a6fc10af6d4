#include "measure/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/terminal.hpp"

namespace lockstep {

Selection::Selection(const Trajectory& trajectory, const Settings& settings)
    : Selection(
          trajectory.contents(), choose_frames(trajectory.contents().timeline, settings.frames),
          choose_atoms(trajectory, settings.atoms,
                       choose_frames(trajectory.contents().timeline, settings.frames).front())) {}

Selection::Selection(const Contents& contents, std::vector<u64> chosen_frames,
                     std::vector<u32> chosen_atoms)
    : frames(std::move(chosen_frames)), atoms(std::move(chosen_atoms)) {
  constexpr std::size_t most_kinds = 16;
  std::vector<double> species_counts(contents.species.size());
  for (const u32 atom : atoms) ++species_counts[contents.species_of[atom]];
  std::vector<u32> kind_of_species(species_counts.size());
  for (std::size_t species = 0; species < species_counts.size(); ++species) {
    if (species_counts[species] == 0) continue;
    kind_of_species[species] = static_cast<u32>(kinds.size());
    kinds.push_back(contents.species[species]);
    counts.push_back(species_counts[species]);
  }
  if (kinds.size() > most_kinds) {
    warn(fmt::format(
        "there are no results by species for over {}. Choose some with --species or --select",
        most_kinds));
    std::ranges::fill(kind_of_species, 0);
    kinds = {"all"};
    counts = {size()};
  }
  for (const u32 atom : atoms) kind_of.push_back(kind_of_species[contents.species_of[atom]]);
}

Selection Selection::of_real_atoms(const Trajectory& trajectory, const Settings& settings) {
  const Contents& contents = trajectory.contents();
  std::vector<u64> frames = choose_frames(contents.timeline, settings.frames);
  std::vector<u32> atoms = choose_atoms(trajectory, settings.atoms, frames.front());
  const auto is_site = [&](u32 atom) { return contents.mass(atom) == 0; };
  if (settings.atoms.empty() && !std::ranges::all_of(atoms, is_site)) {
    if (const auto sites = std::erase_if(atoms, is_site); sites > 0)
      say(stderr, "{} virtual sites are left out. --select all includes them.\n", sites);
  }
  return {contents, std::move(frames), std::move(atoms)};
}

}  // namespace lockstep
