#include "state/replica_record.hpp"

#include "core/portable_math.hpp"

namespace lockstep {
namespace {

using portable::to_float;

Mat3 inverse_of(const Mat3& m) {
  const auto& [a, b, c] = m;
  return {Vec3{1 / a.x, 0, 0}, Vec3{-b.x / (a.x * b.y), 1 / b.y, 0},
          Vec3{(b.x * c.y - b.y * c.x) / (a.x * b.y * c.z), -c.y / (b.y * c.z), 1 / c.z}};
}

}  // namespace

kernel::BoxMatrix box_matrix_of(const Mat3& m, double scale) {
  return {to_float(scale * m[0].x), to_float(scale * m[1].y), to_float(scale * m[2].z),
          to_float(scale * m[1].x), to_float(scale * m[2].x), to_float(scale * m[2].y)};
}

kernel::Replica new_record(const Model& model, u32 first_slot) {
  const UnitSystem& units = model.units;
  kernel::Replica record{};
  record.seed = model.seed;
  record.atoms = static_cast<u32>(model.atom_count());
  record.first_slot = first_slot;
  record.list_box = record.box = box_matrix_of(model.system.box.aligned(), 0x1p-32);
  record.kinetic_scale = to_float(units.energy_per_mv2 / units.energy_quantum);
  record.energy_scale = to_float(units.force_quantum / units.energy_quantum);
  record.flags = no_flags;
  return record;
}

float noise_variance_of(double damping, const UnitSystem& units, double temperature) {
  return to_float(damping * (2 - damping) * units.boltzmann * temperature / units.energy_per_mv2);
}

void set_dynamics(kernel::Replica& record, const UnitSystem& units, const Box& box,
                  const Stage& stage) {
  const double half_step = half_step_of(stage);
  record.drift = box_matrix_of(inverse_of(box.aligned()), half_step * 0x1p64);
  record.kick = to_float(half_step * units.force_quantum / units.energy_per_mv2);
  record.damping = 0;
  record.noise_variance = 0;
  if (!stage.has(&Thermostat::has_friction) || !stage.thermostats[0].acts_on_all()) return;
  const Thermostat& thermostat = stage.thermostats[0];
  record.damping = to_float(portable::one_minus_exp(stage.timestep / thermostat.tau));
  record.noise_variance = noise_variance_of(record.damping, units, thermostat.temperature.from);
}

}  // namespace lockstep
