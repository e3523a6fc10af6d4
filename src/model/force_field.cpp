#include "model/force_field.hpp"

#include <algorithm>

#include "core/nearest_image.hpp"

namespace lockstep {

bool ForceEntry::acts_in(std::size_t stage) const {
  return stages.empty() || std::ranges::count(stages, stage) > 0;
}

double ForceField::longest_cutoff() const {
  double longest = 0;
  for (const ForceEntry& entry : entries)
    longest = std::max(longest, entry.potential->longest_cutoff());
  return longest;
}

bool ForceField::varies() const {
  return ramped() ||
         std::ranges::any_of(entries, [](const ForceEntry& one) { return !one.stages.empty(); });
}

ForceField ForceField::in_stage(std::size_t index) const {
  ForceField acting = *this;
  std::erase_if(acting.entries, [&](const ForceEntry& entry) { return !entry.acts_in(index); });
  return acting;
}

bool ForceField::ramped() const {
  return std::ranges::any_of(entries, &Potential::ramped, &ForceEntry::potential);
}

std::vector<ForceQuantity> ForceField::quantities() const {
  std::vector<ForceQuantity> all;
  for (const ForceEntry& entry : entries) {
    for (ForceQuantity& own : entry.potential->quantities()) {
      if (!own.standalone) own.name = entry.name + '_' + own.name;
      all.push_back(std::move(own));
    }
  }
  return all;
}

std::span<const double> ForceField::quantities_of(std::size_t entry,
                                                  std::span<const double> all) const {
  for (const ForceEntry& earlier : std::span(entries).first(entry))
    all = all.subspan(earlier.potential->quantities().size());
  return all.first(entries[entry].potential->quantities().size());
}

bool ForceField::samples() const {
  return std::ranges::any_of(quantities(), &ForceQuantity::standalone);
}

bool ForceField::external() const {
  return std::ranges::any_of(entries,
                             [](const ForceEntry& one) { return one.potential->external(); });
}

bool ForceField::has_mesh() const {
  return std::ranges::any_of(entries, &Potential::has_mesh, &ForceEntry::potential);
}

std::array<u32, 3> ForceField::mesh_on(const System& system) const {
  for (const ForceEntry& entry : entries) {
    if (entry.potential->has_mesh()) return entry.potential->mesh_for(system.mesh_box());
  }
  return {};
}

std::string ForceField::kinds() const {
  std::string text;
  for (const ForceEntry& entry : entries) text += '[' + entry.potential->kind() + ']';
  return text;
}

std::optional<double> ForceField::diameter(std::size_t species) const {
  for (const ForceEntry& entry : entries) {
    if (const std::optional<double> own = entry.potential->diameter(species)) return own;
  }
  return std::nullopt;
}

std::optional<Tail> ForceField::tail(const std::vector<u64>& species_counts, double volume) const {
  std::optional<Tail> total;
  for (const ForceEntry& entry : entries) entry.potential->add_tail(total, species_counts, volume);
  return total;
}

bool ForceField::searches_images() const {
  return std::ranges::none_of(entries, [](const ForceEntry& entry) {
    return entry.potential->many_body() || entry.potential->external();
  });
}

bool ForceField::fits(double cutoff, const Box& box) const {
  return cutoff == no_cutoff || 2 * cutoff * (1 - 1e-12) <= box.smallest_width() ||
         (searches_images() && cutoff <= longest_cutoff_in(box));
}

std::array<u32, 3> copies_to_fit(const Box& box, double cutoff) {
  // A width that is twice the cutoff but for its last digits is enough.
  const auto along = [&](std::size_t axis) {
    return static_cast<u32>(
        std::clamp(std::ceil(2 * cutoff / box.widths()[axis] * (1 - 1e-12)), 1.0, 1e9));
  };
  return {along(0), along(1), along(2)};
}

}  // namespace lockstep
