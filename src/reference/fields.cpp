// What acts on single atoms from outside.
#include "model/constraints.hpp"
#include "reference/terms.hpp"

namespace lockstep::reference {
namespace {

Curve wall_curve(const Wall& wall, double r) {
  const auto powers = [&](double a, int m, double b, int n) -> Curve {
    const Curve repulsion = inverse_power(r / wall.sigma, m);
    const Curve attraction = inverse_power(r / wall.sigma, n);
    return {wall.epsilon * (a * repulsion.value - b * attraction.value),
            wall.epsilon * (a * repulsion.slope - b * attraction.slope) / wall.sigma};
  };
  switch (wall.kind) {
    case Wall::Kind::lj93:
      return powers(2.0 / 15, 9, 1, 3);
    case Wall::Kind::lj126:
      return powers(4, 12, 4, 6);
    case Wall::Kind::harmonic:
      return {wall.epsilon * std::pow(r - wall.cutoff, 2), 2 * wall.epsilon * (r - wall.cutoff)};
    case Wall::Kind::reflect:
      break;
  }
  return {};
}

}  // namespace

void add_walls(const Model& model, Evaluation& result) {
  const System& system = model.system;
  for (const Wall& wall : model.walls) {
    for (u32 id = 0; id < system.atoms.size(); ++id) {
      const double gap = wall.side * (system.place_of(system.atoms[id])[wall.axis] - wall.place);
      if ((system.groups_of(id) >> wall.group & 1) == 0 || gap >= wall.cutoff) continue;
      const Curve curve = wall_curve(wall, gap);
      result.totals.walls += curve.value - wall_curve(wall, wall.cutoff).value;
      const Mat3 axes = {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
      result.atoms.forces[id] += -wall.side * curve.slope * axes[wall.axis];
    }
  }
}

std::vector<Vec3> external_forces(const System& system, const Stage& stage) {
  std::vector<Vec3> forces(system.atoms.size());
  for (const GroupAction& action : stage.group_actions) {
    for (u32 id = 0; action.kind == GroupAction::Kind::external_force && id < forces.size(); ++id) {
      if ((system.groups_of(id) >> action.group & 1) != 0) forces[id] += action.value;
    }
  }
  pass_on_site_forces(system, forces);
  return forces;
}

}  // namespace lockstep::reference
