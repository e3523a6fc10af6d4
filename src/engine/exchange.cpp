#include "engine/exchange.hpp"

#include "core/portable_math.hpp"
#include "step/control_record.hpp"

namespace lockstep {
namespace {

/// One side of a swap.
struct Partner {
  Partner(const Course& course, u32 number, const Sample& sample)
      : replica(number),
        row(course.thermo_at(sample.step, sample.totals[number])),
        temperature(course.stage().thermostats.front().temperature.from),
        enthalpy(row.potential + course.stage().hydrostatic_pressure() * row.volume /
                                     course.model().units.pressure_per_density) {}

  u32 replica;
  Thermo row;
  double temperature;
  double enthalpy;
};

/// For a system that has just been given the other's atoms.
void settle_in(System& system, const Partner& own, const Partner& other, const Course& course) {
  const double ratio = own.temperature / other.temperature;
  const auto factor = static_cast<float>(std::sqrt(ratio));
  for (Atom& atom : system.atoms) {
    for (float& component : atom.velocity)
      component = kernel::host::without_creep(factor * component);
  }
  if (course.plain()) return;
  const double heat =
      other.row.potential + ratio * other.row.kinetic - own.row.potential - own.row.kinetic;
  std::vector<i128>& ledger = system.memory.ledger;
  ledger.resize(ledger_totals(static_cast<u32>(course.model().groups.size())));
  ledger[1] += static_cast<i128>(heat / course.model().units.energy_quantum);
}

void swap_atoms(System& one, System& other) {
  std::swap(one.atoms, other.atoms);
  std::swap(one.box, other.box);
  std::swap(one.boundary, other.boundary);
  std::swap(one.memory.tethers, other.memory.tethers);
  std::swap(one.memory.last_press, other.memory.last_press);
}

}  // namespace

void exchange_rungs(Stepper& stepper, std::span<const Course> courses, Observer& observer) {
  const Sample sample = stepper.sample();
  std::map<std::pair<u32, u32>, u32> replicas;
  for (u32 replica = 0; replica < courses.size(); ++replica) {
    const std::optional<Rung>& rung = courses[replica].model().rung;
    if (rung && courses[replica].exchange_due(sample.step))
      replicas[{rung->ladder, rung->index}] = replica;
  }

  std::vector<System> systems;
  for (const auto& [place, replica] : replicas) {
    const Course& course = courses[replica];
    const auto next = replicas.find({place.first, place.second + 1});
    if (next == replicas.end() ||
        (sample.step / course.stage().exchange_every + place.second) % 2 != 0)
      continue;
    const Partner own(course, replica, sample);
    const Partner other(courses[next->second], next->second, sample);
    const double exponent = (1 / own.temperature - 1 / other.temperature) *
                            (own.enthalpy - other.enthalpy) / course.model().units.boltzmann;
    const double probability = portable::exp(std::clamp(exponent, -100.0, 0.0));
    const u32 bits = kernel::host::random_bits(course.model().seed, kernel::host::RANDOM_EXCHANGE,
                                               0, sample.step)
                         .a;
    const bool accepted = (bits + 0.5) * 0x1p-32 < probability;
    observer.of(replica).attempted({sample.step, probability, accepted});
    if (!accepted) continue;
    if (systems.empty()) systems = stepper.state().download();
    swap_atoms(systems[own.replica], systems[other.replica]);
    settle_in(systems[own.replica], own, other, course);
    settle_in(systems[other.replica], other, own, courses[other.replica]);
  }
  if (!systems.empty()) stepper.replace_atoms(systems);
}

}  // namespace lockstep
