// Restraints. Only their energies are written here, and their forces are differences of those.
#include "model/model.hpp"
#include "reference/angles.hpp"
#include "reference/terms.hpp"

namespace lockstep::reference {
namespace {

/// `places` are the four atoms of a dihedral, or one atom's way from its reference position.
double restraint_energy(const BondedTerm& term, const std::vector<Vec3>& places) {
  const std::array<double, 6>& v = term.values;
  const Vec3 d = places[0];
  if (term.kind == BondedTerm::Kind::restraint)
    return (v[0] * d.x * d.x + v[1] * d.y * d.y + v[2] * d.z * d.z) / 2;
  double excess = 0;
  if (term.kind == BondedTerm::Kind::flat_bottom) {
    const auto axes = static_cast<u32>(v[2]);
    excess = std::hypot((axes & 1) * d.x, (axes >> 1 & 1) * d.y, (axes >> 2 & 1) * d.z) - v[1];
    if (v[3] != 0) excess = -excess;
  } else {
    excess =
        std::abs(std::remainder(dihedral_of(places.data()) - v[1], 2 * std::numbers::pi)) - v[2];
  }
  return excess > 0 ? v[0] * excess * excess / 2 : 0;
}

Vec3 way_from(const FixedPosition& reference, const FixedPosition& position, const Box& box) {
  const auto along = [&](std::size_t axis) {
    return position.image[axis] - reference.image[axis] +
           0x1p-64 * (static_cast<double>(position.fraction[axis]) -
                      static_cast<double>(reference.fraction[axis]));
  };
  return Vec3{along(0), along(1), along(2)} * box.vectors();
}

void add_restraint(const BondedTerm& term, double scale, const System& system,
                   const std::vector<FixedPosition>& references, Evaluation& result) {
  const std::span<const u32> ids = term.atoms();
  std::vector<Vec3> places(ids.size());
  if (ids.size() == 1 && !references.empty())
    places[0] = way_from(references[ids[0]], system.atoms[ids[0]].position, system.box);
  // Along a free axis, an atom may be any way from its reference position, and that has no virial.
  for (u32 axis = 0; axis < 3 && ids.size() == 1; ++axis) {
    const bool held = term.kind == BondedTerm::Kind::restraint
                          ? term.values[axis] != 0
                          : (static_cast<u32>(term.values[2]) >> axis & 1) != 0;
    if (!held) places[0][axis] = 0;
  }
  for (std::size_t n = 1; n < ids.size(); ++n)
    places[n] = places[n - 1] + system.separation(ids[n], ids[n - 1]);
  const double energy = scale * restraint_energy(term, places);
  result.totals.restraints += energy;
  for (std::size_t n = 0; n < ids.size(); ++n) {
    const auto push = [&](Vec3 direction) {
      constexpr double step = 1e-6;
      std::vector<Vec3> ahead = places, behind = places;
      ahead[n] += step * direction;
      behind[n] += -step * direction;
      return scale * (restraint_energy(term, behind) - restraint_energy(term, ahead)) / (2 * step);
    };
    const Vec3 force = {push({1, 0, 0}), push({0, 1, 0}), push({0, 0, 1})};
    result.atoms.forces[ids[n]] += force;
    result.atoms.energies[ids[n]] += energy / static_cast<double>(ids.size());
    // A restraint along some axes has a torque. The virial then has the work of a tilt of the box.
    for (std::size_t row = 0; row < 3; ++row) {
      for (std::size_t column = 0; column < 3; ++column)
        result.totals.virial[row][column] +=
            force[std::min(row, column)] * places[n][std::max(row, column)];
    }
  }
}

}  // namespace

void add_restraints(const Model& model, Evaluation& result) {
  const System& system = model.system;
  const Stage stage = model.stages.empty() ? Stage{} : model.stages.front();
  const std::vector<FixedPosition> references = restraint_positions(system.extended);
  for (const BondedTerm& term : system.molecules().terms) {
    if (term.family == Family::restraint && term.restraint_set == stage.restraint_set)
      add_restraint(term, stage.restraint_scale.from, system, references, result);
  }
  for (const GroupAction& action : stage.group_actions) {
    if (action.kind != GroupAction::Kind::position_restraint) continue;
    const Vec3 k = action.value;
    for (const u32 id : system.ids_in(action.group))
      add_restraint({BondedTerm::Kind::restraint, Family::restraint, {id}, {k.x, k.y, k.z}}, 1,
                    system, references, result);
  }
}

}  // namespace lockstep::reference
