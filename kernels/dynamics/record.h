/* Reading a DynamicsRecord, and its totals. */

/* A step is ordinary if it has no groups, frozen axes, walls or sums of heat and work, and at most
   one thermostat, which acts on all. A GPU's program may be for such steps alone, because a kernel
   that has few threads takes as long as it takes to fetch its code. */
#ifndef ORDINARY_STEP
#define ORDINARY_STEP false
#endif

FUNCTION u32 thermostats_in(GLOBAL const DynamicsRecord* dynamics) {
  return ORDINARY_STEP && dynamics->thermostat_count > 0u ? 1u : dynamics->thermostat_count;
}

FUNCTION u32 groups_of(GLOBAL const DynamicsRecord* dynamics, GLOBAL const u32* groups,
                       GLOBAL const Replica* replica, GLOBAL const FinePosition* atom) {
  return !ORDINARY_STEP && dynamics->group_count > 1u ? groups[replica->first_slot + atom->id] : 1u;
}

FUNCTION u32 frozen_axes_of(GLOBAL const DynamicsRecord* dynamics, u32 member_of) {
  if (ORDINARY_STEP) return 0u;
  u32 axes = dynamics->frozen_axes;
  for (u32 n = 0u; n < dynamics->group_action_count; ++n) {
    GLOBAL const GroupAction* action = dynamics->group_actions + n;
    if (action->kind == GROUP_FREEZE && has_bit(member_of, action->group)) axes |= action->axes;
  }
  return axes;
}

/* Positive on the atoms' side. */
FUNCTION float gap_to(Wall wall, BoxMatrix box, Position position) {
  const u32 fraction = wall.axis == 0u ? position.x : wall.axis == 1u ? position.y : position.z;
  const Vector edges = {box.xx, box.yy, box.zz};
  return wall.side * component(edges, wall.axis) * (float)((i64)fraction - (i64)wall.place);
}

FUNCTION u32 group_total(GLOBAL const DynamicsRecord* dynamics, u32 group) {
  return dynamics->first_total + TOTAL_GROUPS + group * GROUP_TOTALS;
}
FUNCTION u32 work_total(GLOBAL const DynamicsRecord* dynamics) {
  return group_total(dynamics, dynamics->group_count);
}
/* A group's account is its number. */
FUNCTION u32 heat_total(GLOBAL const DynamicsRecord* dynamics, u32 account) {
  return work_total(dynamics) + 1u + account;
}
