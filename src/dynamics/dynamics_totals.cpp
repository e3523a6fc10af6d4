// Reading the totals that a DynamicsRecord adds to those of a replica.
#include "dynamics/box/edges.hpp"
#include "dynamics/dynamics_state.hpp"

namespace lockstep {

void DynamicsState::complete(Totals& totals, u32 replica, std::span<const i64> words) const {
  const System& metadata = state.metadata[replica];
  const UnitSystem& units = state.units;
  const RunningTotals& running = replicas[replica].setting.running;
  const auto energy = [&](u32 total) {
    return units.energy_quantum * static_cast<double>(total_of(words, total));
  };
  const auto force = [&](u32 first) {
    const auto along = [&](u32 axis) { return static_cast<double>(total_of(words, first + axis)); };
    return metadata.box.to_user(units.force_quantum * Vec3{along(0), along(1), along(2)});
  };
  const std::vector<i128> so_far = metadata.extended.get(state_keys::heat_and_work);
  const auto entry = [&](u32 n) {
    const i128 earlier = n < so_far.size() ? so_far[n] : 0;
    return units.energy_quantum *
           static_cast<double>(earlier + total_of(words, running.first() + n));
  };
  totals.walls = energy(kernel::host::TOTAL_WALLS);
  totals.restraints = energy(kernel::host::TOTAL_RESTRAINTS);
  totals.indenter = {energy(kernel::host::TOTAL_INDENTER), force(kernel::host::TOTAL_INDENTER + 1)};
  totals.work = entry(RunningTotals::work);
  totals.swaps = metadata.extended.first(state_keys::accepted_swaps).value_or(0);
  totals.shape = shape_of(metadata, replicas[replica].stage.changes_box()
                                        ? from_edge_quanta(&words[2 * kernel::host::TOTAL_BOX])
                                        : upper_of(metadata.box.aligned()));
  for (u32 group = 0; group < running.groups; ++group) {
    const u32 first = kernel::host::TOTAL_GROUPS + group * kernel::host::GROUP_TOTALS;
    totals.groups.push_back({energy(first + kernel::host::GROUP_KINETIC),
                             force(first + kernel::host::GROUP_FORCE),
                             entry(RunningTotals::heat_of_group(group))});
  }
  for (std::size_t bath = 0; bath < running.baths.size(); ++bath)
    totals.bath_heats.push_back(entry(running.heat_of_bath(bath)));
}

void DynamicsState::accumulate(u32 replica, std::span<const i64> words) {
  const RunningTotals& running = replicas[replica].setting.running;
  std::vector<i128> heat_and_work = state.metadata[replica].extended.get(state_keys::heat_and_work);
  heat_and_work.resize(running.count());
  for (u32 n = 0; n < heat_and_work.size(); ++n)
    heat_and_work[n] += total_of(words, running.first() + n);
  state.metadata[replica].extended.set(state_keys::heat_and_work, heat_and_work);
}

void DynamicsState::count_swaps(u32 replica, u64 count, double energy) {
  ExtendedState& extended = state.metadata[replica].extended;
  extended.set(state_keys::accepted_swaps,
               {extended.first(state_keys::accepted_swaps).value_or(0) + count});
  replicas[replica].setting.running.add_heat(extended, energy / state.units.energy_quantum);
}

void RunningTotals::add_heat(ExtendedState& state, double quanta) const {
  std::vector<i128> heat_and_work = state.get(state_keys::heat_and_work);
  heat_and_work.resize(count());
  heat_and_work[heat_of_group(0)] += static_cast<i128>(quanta);
  state.set(state_keys::heat_and_work, heat_and_work);
}

}  // namespace lockstep
