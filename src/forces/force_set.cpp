#include "forces/force_set.hpp"

#include <algorithm>

namespace lockstep {

ForceSet::ForceSet(DeviceState& state, const Tally& tally, const ForceField& force_field,
                   std::span<const Model* const> models) {
  kernel::ForcePass pass = {.total_count = tally.total_count(),
                            .first_quantity = tally.first_quantity()};
  for (const ForceEntry& entry : force_field.entries) {
    const Potential& potential = *entry.potential;
    ForceContext context = {state, tally.stripes(), potential, pass};
    for (const Model* model : models)
      context.by_replica.push_back(model->force_field.entries.at(pass.entry).potential);
    members_.push_back({entry, potential.make_force(context), potential.shifted()});
    ++pass.entry;
    pass.first_quantity += static_cast<u32>(potential.quantities().size());
  }
}

bool ForceSet::can_shift() const {
  return std::ranges::any_of(members_, [](const Member& one) { return one.shifted != nullptr; });
}

void ForceSet::select(std::size_t stage, bool shifted) {
  std::vector<Force*> chosen;
  for (Member& member : members_) {
    if (!member.entry.acts_in(stage)) continue;
    const bool shifts = shifted && member.shifted;
    if (shifts && !member.shifted_force) {
      const ForceContext& own = member.force->context();
      member.shifted_force = member.shifted->make_force(
          {own.state, own.stripes, *member.shifted, own.pass, own.by_replica});
    }
    chosen.push_back((shifts ? member.shifted_force : member.force).get());
  }
  if (chosen == chosen_) return;

  launching_ = chosen_ = chosen;
  cutoff_ = 0;
  for (Force* force : chosen_) {
    cutoff_ = std::max(cutoff_, force->context().potential.longest_cutoff());
    std::vector<const Force*> others(launching_.begin(), launching_.end());
    if (std::erase(others, force) == 0) continue;
    for (const Force* absorbed : force->absorb(others)) std::erase(launching_, absorbed);
  }
}

ListNeed ForceSet::needs() const {
  ListNeed most = ListNeed::none;
  for (const Force* force : launching_) most = std::max(most, force->needs());
  return most;
}

bool ForceSet::searches_cells() const {
  return std::ranges::count(launching_, ListNeed::cells, &Force::needs) > 0;
}

Triples* ForceSet::triples(const Tuning& tuning) const {
  if (!tuning.listed || !tuning.triples || tuning.tile_atoms == 0 ||
      std::ranges::count(launching_, ListNeed::pairs, &Force::needs) != 1)
    return nullptr;
  return (*std::ranges::find(launching_, ListNeed::pairs, &Force::needs))->triples();
}

std::vector<std::vector<Launch>> ForceSet::bind(const Lists& lists) {
  std::vector<std::vector<Launch>> launches(launching_.size());
  std::ranges::transform(launching_, launches.begin(),
                         [&](Force* force) { return force->bind(lists); });
  return launches;
}

u32 ForceSet::prepare(const Stage& stage, u64 step, u32 steps) {
  for (Force* force : launching_) steps = force->prepare(stage, step, steps);
  return steps;
}

void ForceSet::follow_search(u32 elapsed) {
  for (Force* force : launching_) force->follow_search(elapsed);
}

void ForceSet::grow(const kernel::Flags& flags) {
  for (Force* force : launching_) force->grow(flags);
}

}  // namespace lockstep
