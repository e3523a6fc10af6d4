#include "engine/minimizer.hpp"

#include <fmt/format.h>

#include <utility>

#include "dynamics/dynamics_state.hpp"

namespace lockstep {
namespace {

// The iterations after convergence are wasted, and so is a batch that is replayed.
constexpr u64 batch_iterations = 40;

double largest_free_force(std::vector<Vec3> forces, const System& system, const Model& model,
                          const Stage& stage) {
  const Freedom freedom(system, model.walls);
  const Mobility mobility = freedom.mobility(system, stage);
  for (const Constraint& one : system.molecules().constraints) {
    for (const u32 id : one.atoms) forces[id] = mobility(id) > 0 ? forces[id] : Vec3{};
  }
  rattle_project(
      system, [&](u32 id) { return mobility(id) > 0 ? 1 : 0; }, forces);
  double largest2 = 0;
  for (std::size_t id = 0; id < forces.size(); ++id) {
    u32 frozen = freedom.frozen_axes(stage, system.groups_of(id));
    for (const Wall& wall : model.walls) {
      const double gap = wall.side * (system.place_of(system.atoms[id])[wall.axis] - wall.place);
      if (wall.kind == Wall::Kind::reflect && (system.groups_of(id) >> wall.group & 1) != 0 &&
          gap < FIRE_CONTACT && wall.side * forces[id][wall.axis] < 0)
        frozen |= 1u << wall.axis;
    }
    double force2 = 0;
    for (std::size_t axis = 0; axis < 3; ++axis)
      force2 += (frozen >> axis & 1) != 0 ? 0 : forces[id][axis] * forces[id][axis];
    largest2 = std::max(largest2, force2);
  }
  return std::sqrt(largest2);
}

void report(const Descent& descent, double force, const Stage& stage, Observer& observer) {
  observer.minimized(descent.iterations, force);
  const double tolerance = stage.minimization.value_or(Minimization{}).force_tolerance;
  // A band converges as a whole, so only the images that hold it back are named.
  if (descent.converged || (stage.band && force <= tolerance)) return;
  observer.warning(fmt::format(
      "stage '{}' has not converged in {} iterations: {}", stage.name, descent.iterations,
      force > tolerance || !stage.changes_box()
          ? fmt::format("the largest force is {:.3g}, and force_tolerance is {:g}", force,
                        tolerance)
          : "the pressure has not reached its target"));
}

}  // namespace

bool minimize(Stepper& stepper, std::vector<System> systems, std::span<const StageCursor> cursors,
              Observer& observer) {
  const u64 most = cursors.front().next_stage()->minimization.value_or(Minimization{}).max_steps;
  std::vector<std::array<float, 3>> velocities(systems.size() * systems.front().atoms.size());
  const auto trade_velocities = [&] {
    auto kept = velocities.begin();
    for (System& system : systems) {
      for (Atom& atom : system.atoms) std::swap(*kept++, atom.velocity);
    }
    stepper.replace_atoms(systems);
  };
  trade_velocities();
  const bool band = cursors.front().next_stage()->band.has_value();
  if (band) stepper.begin_band(systems);

  std::vector<Descent> descents;
  for (u32 iterations = 0;;) {
    descents = stepper.descend(static_cast<u32>(std::min(batch_iterations, most - iterations)));
    iterations = std::ranges::max(descents, {}, &Descent::iterations).iterations;
    if (std::ranges::all_of(descents, &Descent::converged) || iterations == most) break;
    if (!observer.minimizing(iterations)) return false;
  }
  systems = stepper.state().download();
  // The nudged forces of a band last only until the atoms are replaced.
  std::vector<AtomResults> results;
  if (band) results = stepper.state().download_results();
  trade_velocities();
  if (!band) results = stepper.state().download_results();

  if (stepper.state().domain.rank() > 0) return true;
  for (u32 replica = 0; replica < systems.size(); ++replica) {
    const Stage& stage = *cursors[replica].next_stage();
    report(descents[replica],
           largest_free_force(std::move(results[replica].forces), systems[replica],
                              cursors[replica].model(), stage),
           stage, observer.of(replica));
  }
  return true;
}

}  // namespace lockstep
