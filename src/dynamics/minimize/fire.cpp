#include "dynamics/minimize/fire.hpp"

#include <algorithm>

#include "core/portable_math.hpp"
#include "dynamics/box/barostat.hpp"

namespace lockstep {
namespace {

kernel::host::Fire fire_for(const Minimization& minimization, const UnitSystem& units,
                            const System& system, u32 atoms) {
  // A timestep of about 8 is the limit of stability for a usual solid, in each unit system.
  const double move_per_force =
      units.reduced() ? 1e-4 : 5e-3 / units.convert(1, "eV", Dimension::energy);
  const double per_atom = system.volume() / atoms;
  const double spacing = system.boundary.flat ? std::sqrt(per_atom) : portable::cube_root(per_atom);
  const double tolerance = minimization.force_tolerance / units.force_quantum;
  const double pressure_tolerance =
      minimization.pressure_tolerance
          ? *minimization.pressure_tolerance / units.pressure_per_density
          : 0.1 * minimization.force_tolerance * spacing / per_atom;
  return {.timestep = 1,
          .longest_timestep = 10,
          .mixing = FIRE_MIXING,
          .unit_move = portable::to_float(move_per_force * units.force_quantum),
          .longest_move = units.reduced() ? 0.05f : 0.1f,
          .tolerance2 = portable::to_float(tolerance * tolerance),
          .box_length = portable::to_float(std::sqrt(atoms) * spacing),
          .pressure_tolerance = portable::to_float(pressure_tolerance)};
}

}  // namespace

FireMinimizer::FireMinimizer(DynamicsState& dynamics, const ConstrainedIntegrator* constraints)
    : dynamics_(dynamics), fires_(dynamics.replicas.size()) {
  if (constraints == nullptr) return;
  constrained_.emplace(Constrained{*constraints,
                                   {device_, constraints->program(false), "project_descent"},
                                   {device_, constraints->program(false), "restore_descent"}});
}

void FireMinimizer::begin(u32 replica) {
  const ReplicaDynamics& own = dynamics_.replicas[replica];
  fires_[replica] = fire_for(own.stage.minimization.value_or(Minimization{}), own.setting.units,
                             own.system, dynamics_.state.system_atoms);
  fires_[replica].band = {replica, NEVER, NEVER};
  band_.reset();
}

void FireMinimizer::send(u64 step) {
  device_fires_.assign(fires_);
  if (band_) band_->send();
  std::vector<kernel::host::Coupling> targets(fires_.size());
  std::ranges::transform(dynamics_.replicas, targets.begin(),
                         [&](const ReplicaDynamics& own) { return pressure_target_at(own, step); });
  targets_.assign(targets);
}

std::vector<Descent> FireMinimizer::fetch() {
  fires_ = device_fires_.download();
  if (band_) band_->fetch();
  std::vector<Descent> descents(fires_.size());
  std::ranges::transform(fires_, descents.begin(), [](const kernel::host::Fire& fire) {
    return Descent{fire.iterations, fire.converged != 0};
  });
  return descents;
}

u32 FireMinimizer::force_actions() const {
  return band_ || std::ranges::any_of(dynamics_.replicas, &Stage::changes_box,
                                      &ReplicaDynamics::stage)
             ? u32{kernel::TALLY}
             : 0;
}

void FireMinimizer::decide(bool moves, u32 time) const {
  Tally& tally = dynamics_.tally;
  const DeviceState& state = dynamics_.state;
  if (constrained_) {
    constrained_->groups.for_constrained(constrained_->project, tally.total_count());
    if (const auto& networks = constrained_->groups.networks()) networks->project_descent();
  }
  if (band_) band_->nudge(device_fires_);
  const u32 items = dynamics_.summing_items();
  dynamics_.launch(sum_, items, device_fires_, tally.total_count(), items, time);
  tally.collect(0);
  update_(1, state.replica_count(), state.replicas, dynamics_.records, device_fires_,
          tally.samples(), tally.total_count(), targets_, moves ? 1 : 0, time);
}

void FireMinimizer::move(u32 time) const {
  dynamics_.launch(descend_, dynamics_.state.atoms, device_fires_, time);
  if (band_) band_->follow(device_fires_);
  if (!constrained_) return;
  constrained_->groups.for_constrained(constrained_->restore, device_fires_, time);
  if (const auto& networks = constrained_->groups.networks())
    networks->restore_descent(device_fires_, time);
}

}  // namespace lockstep
