#include "model/freedom.hpp"

#include <bit>

namespace lockstep {

Freedom::Freedom(const System& system, const std::vector<Wall>& walls)
    : flat_axes_(system.boundary.flat ? 4 : 0) {
  if (system.groups.empty()) species_counts_[1] = system.atoms.size();
  for (const u32 groups : system.groups) ++species_counts_[groups];
  for (std::size_t id = 0; id < system.atoms.size(); ++id)
    masses_[system.groups_of(id)] += system.atoms[id].mass;
  for (const VirtualSite& site : system.molecules().sites)
    --species_counts_[system.groups_of(site.atom)];
  for (const Constraint& one : system.molecules().constraints)
    ++constraints_[{system.groups_of(one.atoms[0]), system.groups_of(one.atoms[1])}];
  for (const Wall& wall : walls) walled_axes_ |= 1u << wall.axis;
  for (const BondedTerm& term : system.molecules().terms) {
    if (term.kind == BondedTerm::Kind::flat_bottom && term.values[0] != 0)
      restrained_axes_[term.restraint_set] |= static_cast<u32>(term.values[2]);
    for (u32 axis = 0; term.kind == BondedTerm::Kind::restraint && axis < 3; ++axis)
      restrained_axes_[term.restraint_set] |= u32{term.values[axis] != 0} << axis;
  }
}

u32 Freedom::frozen_axes(const Stage& stage, u32 groups) const {
  u32 axes = flat_axes_;
  for (const GroupAction& action : stage.group_actions) {
    if (action.kind == GroupAction::Kind::freeze && (groups >> action.group & 1) != 0)
      axes |= action.axes;
  }
  return axes;
}

u32 Freedom::conserved_axes(const Stage& stage) const {
  // Scaling the velocities of all atoms keeps a momentum of zero. Scaling those of some does not.
  u32 disturbed = flat_axes_ | walled_axes_;
  for (const Thermostat& thermostat : stage.thermostats) {
    if (thermostat.has_friction() || shared_atoms(thermostat.group, 0) < shared_atoms(0, 0))
      disturbed |= thermostat.axes;
  }
  if (!stage.drift_removal.groups.empty() || stage.indenter) return 0;
  if (restrained_axes_.contains(stage.restraint_set) && stage.restraint_scale != Setpoint{})
    disturbed |= restrained_axes_.at(stage.restraint_set);
  for (const GroupAction& action : stage.group_actions) disturbed |= action.axes;
  return all_axes & ~disturbed;
}

double Freedom::degrees_in(const Stage& stage, u32 wanted, u32 axes) const {
  double count = 0;
  for (const auto& [groups, atoms] : species_counts_) {
    if ((groups & wanted) == wanted)
      count += static_cast<double>(atoms * std::popcount(axes & ~frozen_axes(stage, groups)));
  }
  for (const auto& [ends, constraints] : constraints_) {
    const auto moves = [&](u32 groups) { return frozen_axes(stage, groups) != all_axes; };
    const auto moving = static_cast<double>(std::ranges::count_if(ends, moves));
    for (const u32 groups : ends) {
      if ((groups & wanted) == wanted && moves(groups))
        count -= static_cast<double>(constraints) / moving;
    }
  }
  return count;
}

double Freedom::degrees(const Stage& stage, u32 group, u32 axes) const {
  const double own = degrees_in(stage, 1u << group, axes);
  if (own <= 0) return 0;
  double lost = std::popcount(axes & conserved_axes(stage)) * (own / degrees_in(stage, 1, axes));
  for (const u32 stilled : stage.drift_removal.groups) {
    u32 free_axes = 0;
    for (const auto& [groups, atoms] : species_counts_) {
      if ((groups >> stilled & 1) != 0 && atoms > 0)
        free_axes |= axes & ~frozen_axes(stage, groups);
    }
    if (free_axes != 0)
      lost += std::popcount(free_axes) * degrees_in(stage, 1u << group | 1u << stilled, axes) /
              degrees_in(stage, 1u << stilled, axes);
  }
  return own - lost;
}

double Freedom::free_mass(const Stage& stage, u32 group, u32 axis) const {
  double sum = 0;
  for (const auto& [groups, mass] : masses_) {
    if ((groups >> group & 1) != 0 && (frozen_axes(stage, groups) >> axis & 1) == 0) sum += mass;
  }
  return sum;
}

Mobility Freedom::mobility(const System& system, const Stage& stage) const {
  return [freedom = *this, &system, stage](u32 id) {
    return freedom.frozen_axes(stage, system.groups_of(id)) == all_axes
               ? 0
               : 1.0 / system.atoms[id].mass;
  };
}

bool Freedom::partly_freezes_a_constraint(const Stage& stage) const {
  return std::ranges::any_of(constraints_, [&](const auto& kind) {
    return std::ranges::any_of(kind.first, [&](u32 groups) {
      return frozen_axes(stage, groups) != all_axes && frozen_axes(stage, groups) != flat_axes_;
    });
  });
}

bool Freedom::cuts_a_constraint(const Stage& stage, u32 group) const {
  return std::ranges::any_of(constraints_, [&](const auto& kind) {
    const auto [one, other] = kind.first;
    return ((one ^ other) >> group & 1) != 0 && frozen_axes(stage, one) != all_axes &&
           frozen_axes(stage, other) != all_axes;
  });
}

u64 Freedom::shared_atoms(u32 one, u32 other) const {
  u64 shared = 0;
  for (const auto& [groups, atoms] : species_counts_)
    shared += (groups >> one & groups >> other & 1) * atoms;
  return shared;
}

}  // namespace lockstep
