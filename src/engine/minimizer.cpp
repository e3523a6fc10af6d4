#include "engine/minimizer.hpp"

#include <fmt/core.h>

#include <utility>

#include "step/control_record.hpp"

namespace lockstep {
namespace {

// The iterations after convergence are wasted, and so is a batch that is replayed.
constexpr u64 batch_iterations = 40;

double largest_free_force(const Stepper& stepper, const System& system, const Model& model,
                          const Stage& stage) {
  const Freedom freedom(system, model.walls);
  std::vector<Vec3> forces = std::move(stepper.state().download_results().front().forces);
  const Mobility mobility = freedom.mobility(system, stage);
  for (const Constraint& one : system.molecules().constraints) {
    for (const u32 id : one.atoms) forces[id] = mobility(id) > 0 ? forces[id] : Vec3{};
  }
  make_tangent(
      system, [&](u32 id) { return mobility(id) > 0 ? 1 : 0; }, forces);
  double largest2 = 0;
  for (std::size_t id = 0; id < forces.size(); ++id) {
    u32 held = freedom.held_axes(stage, system.groups_of(id));
    for (const Wall& wall : model.walls) {
      const double gap = wall.side * (system.place_of(system.atoms[id])[wall.axis] - wall.place);
      if (wall.kind == Wall::Kind::reflect && (system.groups_of(id) >> wall.group & 1) != 0 &&
          gap < FIRE_CONTACT && wall.side * forces[id][wall.axis] < 0)
        held |= 1u << wall.axis;
    }
    double force2 = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
      force2 += (held >> axis & 1) != 0 ? 0 : forces[id][axis] * forces[id][axis];
    largest2 = std::max(largest2, force2);
  }
  return std::sqrt(largest2);
}

}  // namespace

bool minimize(Stepper& stepper, System start, const Model& model, const Stage& stage,
              Observer& observer) {
  const Minimization wanted = stage.minimization.value_or(Minimization{});
  std::vector<std::array<float, 3>> velocities(start.atoms.size());
  const auto trade_velocities = [&](System& system) {
    for (std::size_t id = 0; id < velocities.size(); ++id)
      std::swap(velocities[id], system.atoms[id].velocity);
    stepper.replace_atoms(std::array<const System*, 1>{&system});
  };
  stepper.set_dynamics(0, stage);
  trade_velocities(start);

  Descent descent;
  for (;;) {
    descent = stepper.descend(
        static_cast<u32>(std::min(batch_iterations, wanted.max_steps - descent.iterations)));
    if (descent.converged || descent.iterations == wanted.max_steps) break;
    if (!observer.minimizing(descent.iterations)) return false;
  }
  start = std::move(stepper.systems().front());
  trade_velocities(start);

  const double force = largest_free_force(stepper, start, model, stage);
  observer.minimized(descent, force);
  if (!descent.converged) {
    observer.warning(fmt::format(
        "stage '{}' has not converged in {} iterations: {}", stage.name, descent.iterations,
        force > wanted.force_tolerance || !stage.changes_box()
            ? fmt::format("the largest force is {:.3g}, and force_tolerance is {:g}", force,
                          wanted.force_tolerance)
            : "the pressure has not reached its target"));
  }
  return true;
}

}  // namespace lockstep
