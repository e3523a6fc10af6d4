#include "engine/replica_exchange.hpp"

#include "core/portable_math.hpp"
#include "dynamics/dynamics_state.hpp"

namespace lockstep {
namespace {

/// The energy that the dynamics samples. The barostat feels a tail through its pressure, which goes
/// as 1 / V^2, so the tail's part is that pressure times V.
double enthalpy_of(const StageCursor& cursor, u64 step, const Totals& totals) {
  const Thermo row = cursor.thermo_at(step, totals);
  const Stage& stage = cursor.stage();
  const double tail =
      row.tail != 0 ? unit_tails(cursor.model()).at(stage.index).pressure / row.volume : 0;
  return row.potential - row.tail + tail +
         stage.hydrostatic_pressure() * row.volume / cursor.model().units.pressure_per_density;
}

/// How much more energy one replica's force field gives the atoms of another than that one's does.
double energy_above(const StageCursor& own, const StageCursor& other, const Totals& totals) {
  const ForceField& theirs = other.model().force_field;
  double energy = 0;
  for (std::size_t index = 0; index < theirs.entries.size(); ++index) {
    if (!theirs.entries[index].acts_in(other.stage().index)) continue;
    energy += own.model().force_field.entries[index].potential->energy_above(
        *theirs.entries[index].potential, theirs.quantities_of(index, totals.quantities));
  }
  return energy;
}

/// One side of a swap. `reported` has the energies of thermo.csv, and `sampled` those of the
/// dynamics.
struct Partner {
  Partner(const StageCursor& cursor, u32 number, const Sample& reported, const Sample& sampled)
      : replica(number),
        row(cursor.thermo_at(reported.step, reported.totals[number])),
        temperature(cursor.stage().thermostats.front().temperature.from),
        enthalpy(enthalpy_of(cursor, sampled.step, sampled.totals[number])) {}

  u32 replica;
  Thermo row;
  double temperature;
  double enthalpy;
};

/// For a system that has just been given the other's atoms.
void settle_in(System& system, const Partner& own, const Partner& other, const StageCursor& cursor,
               double added_energy) {
  const double ratio = own.temperature / other.temperature;
  const auto factor = static_cast<float>(std::sqrt(ratio));
  for (Atom& atom : system.atoms) {
    for (float& component : atom.velocity)
      component = kernel::host::without_creep(factor * component);
  }
  if (cursor.plain()) return;
  const double heat = other.row.potential + added_energy + ratio * other.row.kinetic -
                      own.row.potential - own.row.kinetic;
  RunningTotals(cursor.model())
      .add_heat(system.extended, heat / cursor.model().units.energy_quantum);
}

void swap_atoms(System& one, System& other) {
  std::swap(one.atoms, other.atoms);
  std::swap(one.box, other.box);
  std::swap(one.boundary, other.boundary);
  one.extended.swap_with_atoms(other.extended);
}

}  // namespace

void exchange_replicas(Stepper& stepper, std::span<const StageCursor> cursors, Observer& observer) {
  const Sample sample = stepper.sample();
  const Sample sampled = stepper.sample_shifted().value_or(sample);
  std::map<std::pair<u32, u32>, u32> replicas;
  for (u32 replica = 0; replica < cursors.size(); ++replica) {
    const std::optional<ReplicaIndex>& replica_index = cursors[replica].model().replica_index;
    if (replica_index && cursors[replica].exchange_due(sample.step))
      replicas[{replica_index->ladder, replica_index->index}] = replica;
  }

  std::vector<System> systems;
  for (const auto& [place, replica] : replicas) {
    const StageCursor& cursor = cursors[replica];
    const auto next = replicas.find({place.first, place.second + 1});
    if (next == replicas.end() ||
        (sample.step / cursor.stage().exchange_every + place.second) % 2 != 0)
      continue;
    const Partner own(cursor, replica, sample, sampled);
    const Partner other(cursors[next->second], next->second, sample, sampled);
    const StageCursor& neighbor = cursors[other.replica];
    const auto gains = [&](const Sample& taken) {
      return std::array{energy_above(cursor, neighbor, taken.totals[other.replica]),
                        energy_above(neighbor, cursor, taken.totals[own.replica])};
    };
    const auto [own_gain, other_gain] = gains(sampled);
    const double exponent =
        ((1 / own.temperature - 1 / other.temperature) * (own.enthalpy - other.enthalpy) -
         own_gain / own.temperature - other_gain / other.temperature) /
        cursor.model().units.boltzmann;
    const double probability = portable::exp(std::clamp(exponent, -100.0, 0.0));
    const u32 bits = kernel::host::random_bits(cursor.model().seed, kernel::host::RANDOM_EXCHANGE,
                                               0, sample.step)
                         .a;
    const bool accepted = (bits + 0.5) * 0x1p-32 < probability;
    observer.of(replica).attempted({sample.step, probability, accepted});
    if (!accepted) continue;
    if (systems.empty()) systems = stepper.state().download();
    swap_atoms(systems[own.replica], systems[other.replica]);
    const std::array<double, 2> reported = gains(sample);
    settle_in(systems[own.replica], own, other, cursor, reported[0]);
    settle_in(systems[other.replica], other, own, neighbor, reported[1]);
  }
  if (!systems.empty()) stepper.replace_atoms(systems);
}

}  // namespace lockstep
